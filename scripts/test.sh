# shellcheck shell=bash
# The stages of `./x test`.
: "${target:?is set by ./x}"

# The project's files that match the patterns, committed or not.
project_files() { git ls-files --cached --others --exclude-standard -- "$@"; }

# Clippy is the compiler of this workspace's crates, for the server and, through build.rs, for wasm. `cargo clippy` would
# go through every dependency a second time, which on two cores takes six minutes.
cargo_test() { RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings cargo test --locked --workspace "$@"; }

build_and_lint() { cargo_test --no-run --tests --bench duan; }

test_lint() {
    need_programs shellcheck:shellcheck git:git
    need_python_tools
    cargo fmt --all --check
    project_files x .ci/run '*.sh' | xargs shellcheck --external-sources
    project_files '*.py' | xargs -r ruff check --no-cache --line-length 120
    project_files '*.py' | xargs -r ruff format --no-cache --line-length 120 --check
    project_files '*.py' | xargs -r mypy --strict --ignore-missing-imports --cache-dir "$target/mypy"
    build_and_lint
}

test_rust() {
    need_programs pgbouncer:pgbouncer faketime:faketime pebble:pebble h2load:nghttp2-client curl:curl openssl:openssl
    need_test_database
    need_test_clickhouse
    rust_tests -- "$@"
}

# The tests spend much of their time waiting for a server.
rust_tests() { RUST_TEST_THREADS=${RUST_TEST_THREADS:-4} cargo_test --no-fail-fast "$@" ${DUAN_TEST_DATA:+--include-ignored}; }

test_clickhouse() {
    local port folder suite=(--test api -- stats:: automation::events::)
    need_test_database
    need_test_clickhouse
    DUAN_TEST_FIGURES=clickhouse rust_tests "${suite[@]}" --skip stats::switching::
    need_python_tools
    port=$(free_port)
    folder=$(mktemp -d)
    at_exit "rm -rf '$folder'"
    start_current_clickhouse "$folder" "$port"
    DUAN_TEST_FIGURES=clickhouse DUAN_TEST_CLICKHOUSE=http://127.0.0.1:$port rust_tests "${suite[@]}"
}

test_browser() {
    need_programs chromium-headless-shell:chromium-headless-shell openssl:openssl pebble:pebble
    need_node
    need_test_database
    need_test_binary
    (cd end2end && npm run lint && npm test -- "$@")
}

test_clients() {
    local script
    need_programs curl:curl nginx:nginx caddy:caddy openssl:openssl
    need_node
    need_python_tools
    need_test_database
    need_test_binary
    for script in tests/clients/${1:-*}.sh; do
        say "$script"
        bash "$script"
    done
}

need_test_database() {
    need_postgres
    [[ -z ${DUAN_TEST_POSTGRES:-} ]] || return 0
    need_programs python3:python3
    local port test_cluster
    port=$(free_port)
    test_cluster=$(postgres_folder)
    at_exit "stop_postgres '$test_cluster/data'; rm -rf '$test_cluster'"
    create_postgres "$test_cluster/data"
    start_postgres "$test_cluster/data" "$port" "-c fsync=off -c max_connections=300"
    export DUAN_TEST_POSTGRES=postgres://postgres@127.0.0.1:$port/postgres
}

need_test_clickhouse() {
    need_clickhouse
    [[ -z ${DUAN_TEST_CLICKHOUSE:-} ]] || return 0
    local port folder
    port=$(free_port)
    folder=$(mktemp -d)
    at_exit "rm -rf '$folder'"
    start_clickhouse "$folder" "$port"
    export DUAN_TEST_CLICKHOUSE=http://duan:p%40ss%20word@127.0.0.1:$port
}

need_test_binary() {
    [[ -z ${DUAN_BIN:-} ]] || return 0
    # `cargo build` would compile it again, without the features that the tests' dependencies switch on.
    cargo_test --no-run --test api
    DUAN_BIN=$(realpath "$target/debug/duan")
    export DUAN_BIN
}

run_tests() {
    local stage stages=(lint rust clickhouse browser clients) started
    if (($#)); then
        [[ " ${stages[*]} " == *" $1 "* ]] || fail "There is no stage $1. The stages are: ${stages[*]}."
        stages=("$1")
        shift
    fi
    # The servers under test would take a developer's own settings from the environment.
    local name
    for name in DATABASE_URL "${!DUAN_@}"; do
        [[ $name == DUAN_TEST_* || $name == DUAN_BIN ]] || unset "$name"
    done
    need_rust
    for stage in "${stages[@]}"; do
        started=$SECONDS
        "test_$stage" "$@"
        say "$stage passed in $((SECONDS - started)) s."
    done
}
