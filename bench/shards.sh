#!/usr/bin/env bash
# One node on a ClickHouse cluster of two shards, all on loopback and under load. It stops a shard and brings it back,
# and has old visits erased. It fails if one redirect does, or if a click is lost or counted twice.
#
# Usage: bench/shards.sh [BINARY]
set -euo pipefail
duan=$(realpath "${1:-target/release/duan}")
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/needs.sh
source scripts/processes.sh
source scripts/postgres.sh
source scripts/clickhouse.sh
need_postgres
need_clickhouse
need_programs wrk:wrk /usr/share/zookeeper/bin/zkServer.sh:zookeeper

work=$(postgres_folder)
at_exit "rm -rf '$work'"
at_exit "((exit_status == 0)) || tail -n 20 '$work'/*.log >&2"
source bench/trial.sh
declare -A port
for name in database node keeper {http,tcp,parts}{1,2}; do
    port[$name]=$(free_port)
done
front=http://127.0.0.1:${port[node]}

start_zookeeper() {
    printf '%s\n' "dataDir=$work/keeper" "clientPort=${port[keeper]}" clientPortAddress=127.0.0.1 tickTime=500 \
        admin.enableServer=false >"$work/zoo.cfg"
    java -cp /usr/share/java/zookeeper.jar org.apache.zookeeper.server.ZooKeeperServerMain "$work/zoo.cfg" \
        >"$work/keeper.log" 2>&1 &
    pid[keeper]=$!
    eventually "ZooKeeper listens" bash -c "2>/dev/null </dev/tcp/127.0.0.1/${port[keeper]}"
}

# What a cluster needs in each server's configuration, as docs/clickhouse.md has it.
start_shard() {
    local number shards=''
    for number in 1 2; do
        shards+="<shard><internal_replication>true</internal_replication>
            <replica><host>127.0.0.1</host><port>${port[tcp$number]}</port></replica></shard>"
    done
    mkdir -p "$work/shard$1/conf.d"
    cat >"$work/shard$1/conf.d/cluster.xml" <<CONFIG
<yandex>
    <tcp_port>${port[tcp$1]}</tcp_port>
    <interserver_http_host>127.0.0.1</interserver_http_host>
    <interserver_http_port>${port[parts$1]}</interserver_http_port>
    <remote_servers><main>$shards</main></remote_servers>
    <macros><shard>$1</shard><replica>only</replica></macros>
    <zookeeper><node><host>127.0.0.1</host><port>${port[keeper]}</port></node></zookeeper>
    <distributed_ddl><path>/clickhouse/ddl</path></distributed_ddl>
</yandex>
CONFIG
    start_clickhouse "$work/shard$1" "${port[http$1]}"
    pid[shard$1]=$clickhouse_pid
}

start_node() {
    "$duan" serve --listen "127.0.0.1:${port[node]}" --data-dir "$work/node" "$@" >>"$work/node.log" 2>&1 &
    pid[node]=$!
    wait_for "$front/readyz"
}

rows() { curl --silent --fail "http://127.0.0.1:${port[http$1]}" --data "SELECT count() FROM duan.$2_local"; }
statistics_answer() { api GET /stats?only=clicks >/dev/null; }
say_what_is_wrong() { [[ $(curl --silent --header "X-Api-Key: $key" "$front/api/v1/stats") == *"cannot be reached"* ]]; }
counted() { api GET /stats?only=clicks | field clicks; }
totals() { api GET /links | python3 -c "import json, sys; print(sum(link['clicks'] for link in json.load(sys.stdin)['items']))"; }
all_is_counted() { statistics_answer && (($(counted) >= redirects && $(counted) == $(totals))); }
visits_are_erased() { statistics_answer && (($(rows 1 visits) + $(rows 2 visits) == 0)); }

echo "Starting"
# shellcheck disable=SC2016 # expanded at exit, when the ids are those of the latest processes
at_exit 'kill -9 "${pid[@]}" 2>/dev/null; wait "${pid[@]}" 2>/dev/null'
create_postgres "$work/database"
at_exit "stop_postgres '$work/database'"
start_postgres "$work/database" "${port[database]}"
start_zookeeper
start_shard 1
start_shard 2
export DATABASE_URL=postgres://postgres@127.0.0.1:${port[database]}/postgres
export DUAN_CLICKHOUSE_URL=http://127.0.0.1:${port[http1]}/duan DUAN_CLICKHOUSE_CLUSTER=main
"$duan" user create admin@example.com --admin <<<'correct horse battery' 2>>"$work/commands.log"
key=$("$duan" key create admin@example.com 2>>"$work/commands.log")
start_node --rate-limit off
eventually "duan has made its tables" statistics_answer
# Enough links for each shard to have some.
for number in {1..20}; do
    link=/links/$(api POST /links "{\"url\": \"https://example.com/\", \"alias\": \"busy$number\"}" | field id)
done
echo 'function request() return wrk.format("GET", wrk.path .. math.random(20)) end' >"$work/links.lua"
load_options=(--script "$work/links.lua")

echo "Stopping a shard dead under load, and bringing it back"
start_load
sleep 4
kill -KILL "${pid[shard2]}"
wait "${pid[shard2]}" 2>/dev/null || true
eventually "statistics say what is wrong" say_what_is_wrong
api PATCH "$link" '{"title": "Edited meanwhile"}' >/dev/null
sleep 4
start_shard 2
eventually "statistics answer again" statistics_answer
stop_load
eventually "every click is in the statistics and in the links' totals" all_is_counted
sleep 3
clicks=$(counted)
((clicks <= redirects + connections)) || fail "$clicks clicks were counted for $redirects redirects."
((clicks == $(api GET /stats?browser=Firefox | field clicks))) || fail "Some clicks have no visit."
(($(rows 1 visits) > 0 && $(rows 2 visits) > 0)) || fail "One shard has all the visits."
echo "  $clicks clicks; the shards have $(rows 1 visits) and $(rows 2 visits) rows"

echo "Keeping no visits any more"
kill "${pid[node]}"
wait "${pid[node]}"
psql --quiet "$DATABASE_URL" --command "UPDATE clickhouse SET tidy_after = now()"
start_node --rate-limit off --keep-visits off
eventually "the visits are erased on both shards" visits_are_erased
((clicks == $(counted))) || fail "The sums have $(counted) of $clicks clicks."
echo "  the sums have all $clicks clicks, in $(rows 1 sums) and $(rows 2 sums) rows"
