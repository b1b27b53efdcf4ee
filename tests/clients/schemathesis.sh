#!/usr/bin/env bash
# schemathesis sends seeded, generated requests to every operation in the OpenAPI document, with an admin's key. No
# answer may be a 500, and each must be what the document says: its status, its content type and its body.
set -euo pipefail
export DUAN_RATE_LIMIT=off DUAN_OUTBOUND_ALLOW=127.0.0.1/32
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source tests/clients/lib/server.sh

post() { curl --silent --show-error --fail-with-body -H "X-Api-Key: $API_KEY" --data "$2" "$BASE_URL/api/v1/$1"; }

# Generated ids name nothing, so there are real things for most requests to be about.
"$DUAN_BIN" user create other@example.com <<<'correct horse battery' >>"$WORK/server.log" 2>&1
link=$(post links '{"url": "https://example.com/", "alias": "known", "tags": ["known"]}' | grep -o '"id":[0-9]*' | cut -d: -f2)
post reports "{\"short_url\": \"$BASE_URL/known\", \"reason\": \"spam\", \"note\": \"A note\"}"
webhook=$(post webhooks "{\"url\": \"$BASE_URL/healthz\", \"events\": [\"link.broken\"]}" | grep -o '"id":[0-9]*' | cut -d: -f2)
post admin/blocks '{"host": "bad.example"}' >/dev/null
curl --silent --fail --output /dev/null --user-agent 'Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0' "$BASE_URL/known"

cd "$WORK"
cat >schemathesis.toml <<CONFIG
[dictionaries]
links = { values = [$link] }
webhooks = { values = [$webhook] }
urls = { values = ["https://example.com/a", "example.org", "https://bad.example/", "http://例子.test/路径?q=1#f"] }

[parameters]
"body.url" = { dictionary = "urls", probability = 0.7 }
"body.longUrl" = { dictionary = "urls", probability = 0.7 }

[[operations]]
include-path-regex = '^/api/v1/links/'
exclude-method = "DELETE"
parameters = { "path.id" = { dictionary = "links", probability = 0.8 } }

[[operations]]
include-path-regex = '^/api/v1/webhooks/'
exclude-method = "DELETE"
parameters = { "path.id" = { dictionary = "webhooks", probability = 0.8 } }
CONFIG

# Left out is only the check that every request which fits the schema succeeds: no schema can say what a valid URL is.
# The two operations that take a webhook's address are left out too, or duan would call whatever was generated.
timeout 300 schemathesis run "$BASE_URL/api/openapi.json" --header "Authorization: Bearer $API_KEY" \
    --exclude-operation-id create_webhook --exclude-operation-id update_webhook \
    --checks all --exclude-checks positive_data_acceptance \
    --seed "${SEED:-1}" --max-examples "${EXAMPLES:-25}" --generation-database none --max-redirects 0 --no-color

if grep -E 'panicked|internal error' server.log; then
    exit 1
fi
