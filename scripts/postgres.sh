# shellcheck shell=bash
# Throwaway PostgreSQL clusters on loopback, for tests and benchmarks.

# Puts PostgreSQL's server programs on PATH, or fails if there are none.
find_postgres() {
    local initdb
    initdb=$(command -v initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' || compgen -G '/usr/pgsql-*/bin/initdb') ||
        return 1
    PATH=$(dirname "$(realpath "$(sort -V <<<"$initdb" | tail -n 1)")"):$PATH
}

# PostgreSQL refuses to run as root.
unprivileged() {
    if ((EUID == 0)); then
        (cd / && setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "$@")
    else
        "$@"
    fi
}

# Prints the path of a new temporary folder in which clusters can be made.
postgres_folder() { unprivileged mktemp -d -t duan.XXXXXX; }

# create_postgres FOLDER: its superuser is `postgres`, with no password.
create_postgres() {
    unprivileged initdb --pgdata "$1" --username postgres --auth trust --encoding UTF8 --locale C.UTF-8 --no-sync >/dev/null
}

# start_postgres FOLDER PORT [OPTIONS]
start_postgres() {
    unprivileged pg_ctl start --silent --pgdata "$1" --log "$1.log" \
        --options "-h 127.0.0.1 -p $2 -c unix_socket_directories= ${3:-}" || {
        cat "$1.log" >&2
        return 1
    }
}

# stop_postgres FOLDER: at once, as a power cut would.
stop_postgres() {
    [[ ! -e $1/postmaster.pid ]] || unprivileged pg_ctl stop --silent --pgdata "$1" --mode immediate
}
