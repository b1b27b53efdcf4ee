#!/usr/bin/env bash
# The Standard Webhooks library verifies what duan sends.
set -euo pipefail
cd "$(dirname "$0")"
export DUAN_OUTBOUND_ALLOW=127.0.0.1/32
# shellcheck source=tests/clients/lib/server.sh
source lib/server.sh

node_test webhooks.mjs
