# shellcheck shell=bash
# Sourced by a test to get a server of its own: $DUAN_BIN, on a fresh database of $DUAN_TEST_POSTGRES and a free
# loopback port. Export any DUAN_… settings first. Everything is removed when the test exits.
#
#   BASE_URL  where it answers        API_KEY  a full key of the admin, $ADMIN_EMAIL
#   WORK      a folder for the test   "$DUAN_BIN" COMMAND runs against the same database
#   at_exit COMMAND  runs COMMAND before the server is stopped
#   node_test FILE   runs Node's tests in FILE, with the packages of end2end/

# shellcheck source=scripts/processes.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../scripts/processes.sh"
: "${DUAN_BIN:?run this through ./x test clients}" "${DUAN_TEST_POSTGRES:?run this through ./x test clients}"

WORK=$(mktemp -d)
at_exit "rm -rf '$WORK'"
at_exit "((exit_status == 0)) || tail -n 50 '$WORK/server.log' >&2"

database=duan_client_$$_$RANDOM
psql "$DUAN_TEST_POSTGRES" -qc "CREATE DATABASE $database"
at_exit "psql '$DUAN_TEST_POSTGRES' -qc 'DROP DATABASE $database WITH (FORCE)'"

DUAN_LISTEN=127.0.0.1:$(free_port)
export DUAN_LISTEN DATABASE_URL=${DUAN_TEST_POSTGRES%/*}/$database DUAN_DATA_DIR=$WORK/data
export BASE_URL=http://$DUAN_LISTEN ADMIN_EMAIL=admin@example.com

"$DUAN_BIN" user create $ADMIN_EMAIL --admin <<<'correct horse battery' >>"$WORK/server.log" 2>&1
API_KEY=$("$DUAN_BIN" key create $ADMIN_EMAIL 2>>"$WORK/server.log")
export API_KEY WORK

"$DUAN_BIN" serve >>"$WORK/server.log" 2>&1 &
at_exit "kill $! && wait $!"
wait_for "$BASE_URL/readyz"

# expect WHAT EXPECTED FOUND
expect() {
    [[ $3 == "$2" ]] || {
        echo "FAILED: $1: got ${3:0:100}" >&2
        exit 1
    }
    echo "ok: $1"
}

node_test() {
    # Node looks for packages from the script's folder upwards.
    cp "$1" "$WORK/"
    ln -s "$(realpath "$(dirname "$1")/../../end2end/node_modules")" "$WORK/"
    node --test "$WORK/$(basename "$1")"
}
