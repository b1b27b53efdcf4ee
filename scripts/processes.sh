# shellcheck shell=bash
# For scripts that start servers: a port for each, waiting for it, and ending it.

exit_commands=()

# at_exit COMMAND: runs it however the script ends, the latest first. It may read $exit_status.
at_exit() { exit_commands=("$1" "${exit_commands[@]}"); }

clean_up() {
    local exit_status=$? command
    for command in "${exit_commands[@]}"; do
        eval "$command" || true
    done
    exit $exit_status
}
trap clean_up EXIT

free_port() {
    python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# wait_for URL: until it answers with success, for a minute at most.
wait_for() {
    curl --silent --fail --insecure --output /dev/null --retry 60 --retry-delay 1 --retry-all-errors "$1" || {
        echo "No answer from $1" >&2
        return 1
    }
}
