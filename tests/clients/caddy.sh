#!/usr/bin/env bash
# deploy/Caddyfile in front of a real server: a domain that is added gets a certificate, and a stranger's name none.
set -euo pipefail
export DUAN_TRUSTED_PROXIES=127.0.0.1
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source tests/clients/lib/server.sh

port=$(free_port)
# Caddy signs with an authority of its own here, and asks no other.
local_only="admin off\nlocal_certs\nskip_install_trust\ndefault_bind 127.0.0.1\nhttp_port $(free_port)\nhttps_port $port"
sed -e "s|127.0.0.1:3000|$DUAN_LISTEN|; s|^{$|{\n$local_only|" deploy/Caddyfile >"$WORK/Caddyfile"
XDG_DATA_HOME=$WORK XDG_CONFIG_HOME=$WORK caddy run --config "$WORK/Caddyfile" >>"$WORK/server.log" 2>&1 &
at_exit "kill $! && wait $!"

api() { curl --silent --fail --output /dev/null -H "X-Api-Key: $API_KEY" --json "$2" "$BASE_URL/api/v1$1"; }
leads() {
    curl --silent --insecure --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused \
        --connect-to "::127.0.0.1:$port" --write-out '%{redirect_url}' "https://$1/go" || echo "exit $?"
}

expect "an unknown name gets no certificate" "exit 35" "$(leads one.duan.test)"
for name in one two; do
    api /admin/domains "{\"host\": \"$name.duan.test\"}"
    api /links "{\"url\": \"https://example.com/$name\", \"alias\": \"go\", \"domain\": \"$name.duan.test\"}"
    expect "an added domain answers with its own link" "https://example.com/$name" "$(leads $name.duan.test)"
done
