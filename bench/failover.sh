#!/usr/bin/env bash
# Two nodes behind HAProxy, on a PostgreSQL primary with a standby, all on loopback and under load. It restarts the
# nodes in turn, then cuts the primary off and promotes the standby. It fails if one redirect does.
#
# Usage: bench/failover.sh [BINARY]
set -euo pipefail
duan=$(realpath "${1:-target/release/duan}")
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/needs.sh
source scripts/processes.sh
source scripts/postgres.sh
need_postgres
need_programs wrk:wrk haproxy:haproxy curl:curl python3:python3

work=$(postgres_folder)
at_exit "rm -rf '$work'"
at_exit "((exit_status == 0)) || tail -n 20 '$work'/*.log >&2"
source bench/trial.sh
declare -A port
for name in primary standby database front control one two; do
    port[$name]=$(free_port)
done
front=http://127.0.0.1:${port[front]}

start_databases() {
    create_postgres "$work/primary"
    at_exit "stop_postgres '$work/primary'; stop_postgres '$work/standby'"
    start_postgres "$work/primary" "${port[primary]}"
    unprivileged pg_basebackup --dbname "postgres://postgres@127.0.0.1:${port[primary]}" --pgdata "$work/standby" \
        --write-recovery-conf --checkpoint fast
    start_postgres "$work/standby" "${port[standby]}"
}

# deploy/haproxy.cfg, and one address for the database that can be pointed at another server.
start_haproxy() {
    sed -e "s/bind :80/bind 127.0.0.1:${port[front]}/" \
        -e "s/node1.example.com:3000/127.0.0.1:${port[one]}/" \
        -e "s/node2.example.com:3000/127.0.0.1:${port[two]}/" \
        -e "/^global/a stats socket 127.0.0.1:${port[control]} level admin" deploy/haproxy.cfg >"$work/haproxy.cfg"
    cat >>"$work/haproxy.cfg" <<CONFIG
listen database
    mode tcp
    no option redispatch
    timeout client 10m
    bind 127.0.0.1:${port[database]}
    server current 127.0.0.1:${port[primary]}
CONFIG
    haproxy -f "$work/haproxy.cfg" >"$work/haproxy.log" 2>&1 &
    at_exit "kill $!"
    eventually "HAProxy reaches the primary" pg_isready --quiet --dbname "$DATABASE_URL"
}

tell_haproxy() {
    local control
    exec {control}<>"/dev/tcp/127.0.0.1/${port[control]}"
    echo "$1" >&$control
    cat <&$control
    exec {control}>&-
}

is_in_rotation() { [[ $(tell_haproxy "show stat") =~ nodes,$1,([^,]*,){15}UP, ]]; }

start_node() {
    "$duan" serve --listen "127.0.0.1:${port[$1]}" --data-dir "$work/$1" >>"$work/$1.log" 2>&1 &
    pid[$1]=$!
    wait_for "http://127.0.0.1:${port[$1]}/readyz"
    eventually "node $1 is in rotation" is_in_rotation "$1"
}

stop_node() {
    kill "${pid[$1]}"
    wait "${pid[$1]}"
}

edit() { api PATCH "$link" '{"url": "https://example.com/after"}' >/dev/null; }

both_nodes_show_the_edit() {
    local name
    for name in one two; do
        [[ $(curl --silent --head "http://127.0.0.1:${port[$name]}/busy") == *example.com/after* ]] || return 1
    done
}

export DATABASE_URL=postgres://postgres@127.0.0.1:${port[database]}/postgres
export DUAN_BASE_URL=$front DUAN_DRAIN=3s DUAN_TRUSTED_PROXIES=127.0.0.1
echo "Starting"
start_databases
start_haproxy
"$duan" user create admin@example.com --admin <<<'correct horse battery' 2>>"$work/commands.log"
key=$("$duan" key create admin@example.com 2>>"$work/commands.log")
# shellcheck disable=SC2016 # expanded at exit, when the ids are those of the latest processes
at_exit 'kill -9 "${pid[@]}" 2>/dev/null; wait "${pid[@]}" 2>/dev/null'
start_node one
start_node two
link=/links/$(api POST /links '{"url": "https://example.com/before", "alias": "busy"}' | field id)

echo "Restarting the nodes in turn"
start_load
for name in one two; do
    stop_node $name
    start_node $name
done
stop_load
eventually "every click is counted" has_clicks "$redirects"
before=$(clicks)
((before <= redirects + connections)) || fail "$before clicks were counted for $redirects redirects."

echo "Losing the primary, and promoting the standby"
start_load
stop_postgres "$work/primary"
sleep 3
unprivileged pg_ctl promote --silent --pgdata "$work/standby"
tell_haproxy "set server database/current addr 127.0.0.1 port ${port[standby]}" >/dev/null
eventually "an edit is accepted" edit
eventually "both nodes show it" both_nodes_show_the_edit
eventually "clicks flow again" has_clicks $(($(clicks) + 1))
stop_load
# A node that stops counts what is left in its journal.
stop_node one
stop_node two
start_node one
counted=$(($(clicks) - before))
((counted <= redirects + connections)) || fail "$counted clicks were counted for $redirects redirects."
echo "  $counted clicks counted; any shortfall is what the standby had not yet received"
