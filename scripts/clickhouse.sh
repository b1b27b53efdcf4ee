# shellcheck shell=bash
# Runs ClickHouse for tests and benchmarks.
: "${cache:?is set by needs.sh}"

need_clickhouse() { need_programs clickhouse-server:clickhouse-server curl:curl python3:python3; }

# start_clickhouse FOLDER PORT [SETTINGS]: leaves its process in $clickhouse_pid. SETTINGS are as --tcp_port=9000.
start_clickhouse() {
    local folder=$1 port=$2
    shift 2
    mkdir -p "$folder"
    cp scripts/clickhouse.xml "$folder/config.xml"
    clickhouse-server --config-file="$folder/config.xml" -- \
        --path="$folder/data/" --tmp_path="$folder/data/tmp/" --http_port="$port" "$@" >>"$folder/log" 2>&1 &
    clickhouse_pid=$!
    at_exit "{ kill -KILL $clickhouse_pid && wait $clickhouse_pid; } 2>/dev/null"
    wait_for "http://127.0.0.1:$port/ping"
}

# The same for the current engine, which comes as a library.
start_current_clickhouse() {
    local folder=$1 port=$2 python=$cache/chdb/bin/python
    need_python_packages tests/clickhouse/requirements.txt "$cache/chdb"
    "$python" tests/clickhouse/current.py "$folder" "$port" &
    at_exit "{ kill -KILL $! && wait $!; } 2>/dev/null"
    wait_for "http://127.0.0.1:$port/ping"
}
