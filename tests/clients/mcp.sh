#!/usr/bin/env bash
# The Model Context Protocol's own TypeScript SDK against duan.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=tests/clients/lib/server.sh
source lib/server.sh

TEAM=$(curl --silent --fail -H "X-Api-Key: $API_KEY" --json '{"name": "Team"}' "$BASE_URL/api/v1/workspaces" |
    grep -o '"id":[0-9]*' | cut -d: -f2)
READ_ONLY_KEY=$("$DUAN_BIN" key create "$ADMIN_EMAIL" --read-only 2>>"$WORK/server.log")
TEAM_KEY=$("$DUAN_BIN" key create "$ADMIN_EMAIL" --workspace "$TEAM" 2>>"$WORK/server.log")
export TEAM READ_ONLY_KEY TEAM_KEY
node_test mcp.mjs
