# shellcheck shell=bash
# Sourced by a test to get a server of its own: $DUAN_BIN, on a fresh database of $DUAN_TEST_POSTGRES and a free
# loopback port. Export any DUAN_… settings first. Everything is removed when the test exits.
#
#   BASE_URL  where it answers        API_KEY  a full key of the admin, $ADMIN_EMAIL
#   WORK      a folder for the test   "$DUAN_BIN" COMMAND runs against the same database
#   at_exit COMMAND  runs COMMAND before the server is stopped

# shellcheck source=scripts/postgres.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../../scripts/postgres.sh"
: "${DUAN_BIN:?run this through ./x test clients}" "${DUAN_TEST_POSTGRES:?run this through ./x test clients}"

exit_commands=()
at_exit() { exit_commands=("$1" "${exit_commands[@]}"); }

clean_up() {
    local status=$? command
    ((status == 0)) || tail -n 50 "$WORK/server.log" >&2 || true
    for command in "${exit_commands[@]}"; do
        eval "$command" || true
    done
    exit $status
}
trap clean_up EXIT

WORK=$(mktemp -d)
at_exit "rm -rf '$WORK'"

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
curl --silent --show-error --fail --output /dev/null --retry 60 --retry-delay 1 --retry-all-errors "$BASE_URL/readyz" \
    2>>"$WORK/server.log"
