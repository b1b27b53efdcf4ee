# shellcheck shell=bash
# What the scripts here share: asking duan, waiting for it, and putting its link /busy under load.
: "${work:?is a folder for logs}"

connections=8
browser='User-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0'
declare -A pid
# The script sets these: where duan answers, an API key, and the path of the link in the API.
front='' key='' link=''
load_options=()

# eventually WHAT COMMAND…: waits up to a minute for it to succeed, and says how long that took.
eventually() {
    local what=$1 started=${EPOCHREALTIME/[.,]/} deadline=$((SECONDS + 60))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || fail "Still not so after a minute: $what."
        sleep 0.1
    done
    echo "  $what, after $(((${EPOCHREALTIME/[.,]/} - started) / 1000)) ms"
}

# api METHOD PATH [JSON]
api() { curl --silent --fail --request "$1" --header "X-Api-Key: $key" ${3:+--json "$3"} "$front/api/v1$2"; }
field() { python3 -c "import json, sys; print(json.load(sys.stdin)['$1'])"; }
clicks() { api GET "$link" | field clicks; }
has_clicks() { (($(clicks) >= $1)); }

start_load() {
    wrk --threads 1 --connections $connections --duration 120s --timeout 10s --header "$browser" "${load_options[@]}" \
        "$front/busy" >"$work/wrk.log" &
    pid[wrk]=$!
    sleep 1
}

# Sets $redirects.
stop_load() {
    kill -INT "${pid[wrk]}"
    wait "${pid[wrk]}"
    ! grep -E 'Socket errors|Non-2xx' "$work/wrk.log" || fail "Some requests failed."
    redirects=$(awk '/requests in/ { print $1 }' "$work/wrk.log")
    ((redirects > 0)) || fail "There was no load."
    echo "  $redirects redirects, none failed"
}
