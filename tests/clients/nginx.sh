#!/usr/bin/env bash
# deploy/nginx.conf in front of a real server: the longest destinations pass, and duan sees each visitor's own address.
set -euo pipefail
export DUAN_TRUSTED_PROXIES=127.0.0.1
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source tests/clients/lib/server.sh

port=$(free_port)
front=https://127.0.0.1:$port
openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=localhost -out "$WORK/fullchain.pem" -keyout "$WORK/privkey.pem" 2>/dev/null
# nginx's workers give up root, and keep large requests in files here.
chmod 711 "$WORK"
cat >"$WORK/nginx.conf" <<CONFIG
pid nginx.pid;
events {}
http {
    access_log off;
    $(printf '%s_temp_path temp;\n' client_body proxy fastcgi uwsgi scgi)
    $(sed -e "s|127.0.0.1:3000|$DUAN_LISTEN|; s|/etc/letsencrypt/live/s.example.com|$WORK|" \
    -e "s|listen 80|listen 127.0.0.1:$(free_port)|; s|listen 443|listen 127.0.0.1:$port|" deploy/nginx.conf)
}
CONFIG
nginx -p "$WORK" -c nginx.conf -e stderr -g 'daemon off;' &
at_exit "kill $! && wait $!"
wait_for "$front/readyz"

# ask WHAT PATH [CURL'S ARGUMENTS]: prints one of curl's --write-out variables.
ask() { curl --silent --insecure --output /dev/null --write-out "%{$1}" "${@:3}" "$front$2"; }

long=https://example.com/$(printf 'a%.0s' {1..29980})
link="{\"url\": \"$long\", \"alias\": \"long\"}"
expect "a 30,000-byte destination is taken" 201 "$(ask http_code /api/v1/links -H "X-Api-Key: $API_KEY" --json "$link")"
expect "and reaches the visitor whole" "$long" "$(ask redirect_url /long)"

# Reports are limited by address, which shows whose address duan sees.
report() { ask http_code /api/v1/reports --json "{\"short_url\": \"$BASE_URL/long\", \"reason\": \"spam\"}" --interface "$@"; }
for _ in {1..100}; do
    [[ $(report 127.0.0.2) == 202 ]] || break
done
expect "one visitor reaches the limit" 429 "$(report 127.0.0.2)"
expect "a header of their own does not lift it" 429 "$(report 127.0.0.2 -H 'X-Forwarded-For: 127.0.0.9')"
expect "another visitor is not held to it" 202 "$(report 127.0.0.3)"
