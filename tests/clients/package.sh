#!/usr/bin/env bash
# The release archive, unpacked elsewhere: its program makes a link, redirects and counts, and serves its own assets.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
unpacked=$(mktemp -d)
DUAN_DIST=$unpacked ./x package "$DUAN_BIN"
(cd "$unpacked" && sha256sum --check --quiet ./*.sha256 && tar -xzf ./*.tar.gz --strip-components 1)
test -s "$unpacked/deploy/duan.service" -a -s "$unpacked/completions/_duan"

DUAN_BIN=$unpacked/duan
source tests/clients/lib/server.sh
at_exit "rm -rf '$unpacked'"

get() { curl --silent --show-error --fail "${@:2}" "$BASE_URL$1"; }
get /api/v1/links -H "X-Api-Key: $API_KEY" --data '{"url": "https://example.com/", "alias": "go"}' >/dev/null
[[ $(get /go --write-out '%{redirect_url}' -A 'Mozilla/5.0 (X11; Linux) Gecko/20100101 Firefox/140.0') == https://example.com/ ]]
get "$(get /app/login | grep -o '/app/assets/[^"]*\.wasm' | sort -u)" --output /dev/null
for _ in {1..60}; do
    [[ $(get /api/v1/stats/top -H "X-Api-Key: $API_KEY") == *'"clicks":1'* ]] && exit
    sleep 1
done
echo "The click was not counted." >&2
exit 1
