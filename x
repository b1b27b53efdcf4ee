#!/usr/bin/env bash
# Runs, tests, builds and packages duan from a fresh clone, installing what is missing first.
set -euo pipefail
called_from=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")"
target=${CARGO_TARGET_DIR:-$PWD/target}

source scripts/needs.sh
source scripts/processes.sh
source scripts/postgres.sh
source scripts/clickhouse.sh
source scripts/test.sh
source scripts/package.sh

usage() {
    cat <<'TEXT'
Usage: ./x COMMAND

  run [FLAGS]           Build and serve. FLAGS go to `duan serve`.
  build                 Build target/release/duan, with the wasm and all assets inside it.
  test                  Run every stage below.
  test lint             rustfmt, Clippy for both targets, ShellCheck, Ruff and mypy.
  test rust [FILTER]    The Rust tests.
  test clickhouse       Those of statistics again, with the figures in Debian's ClickHouse and in the current engine.
  test browser [ARGS]   The Playwright tests. ARGS go to Playwright.
  test clients [NAME]   Other people's API clients: tests/clients/NAME.sh.
  bench [ARGS]          The benchmarks; see docs/performance.md.
  fixtures              Write this version's test fixtures, for a release.
  package [BINARY]      Write a release archive to dist/ or $DUAN_DIST, from BINARY if one is given.
TEXT
}

build() {
    need_rust
    [[ -x $target/release/duan ]] || say "The first build takes about 10 minutes on two cores. Later ones are quicker."
    cargo build --locked --release
}

command=${1:-help}
shift || true
case $command in
run)
    [[ -n ${DATABASE_URL:-} || $* == *--database-url* ]] || need_postgres
    build
    binary=$(realpath "$target/release/duan")
    cd "$called_from"
    exec "$binary" serve "$@"
    ;;
build)
    build
    say "Built $target/release/duan"
    ;;
test)
    run_tests "$@"
    ;;
bench)
    need_postgres
    need_clickhouse
    need_programs wrk:wrk nginx:nginx haproxy:haproxy curl:curl taskset:util-linux prlimit:util-linux
    build
    cargo bench --locked --package duan-bench -- "$@"
    ;;
fixtures)
    need_rust
    need_test_database
    need_test_binary
    bash tests/fixtures/make.sh
    ;;
package)
    if (($#)); then
        package "$(cd "$called_from" && realpath "$1")"
    else
        build
        package "$target/release/duan"
    fi
    ;;
help | --help | -h)
    usage
    ;;
*)
    usage >&2
    exit 2
    ;;
esac
