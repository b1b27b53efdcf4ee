#!/usr/bin/env bash
# Shlink's own JavaScript SDK against duan.
set -euo pipefail
cd "$(dirname "$0")"
# So that a visit can say where it comes from.
export DUAN_TRUSTED_PROXIES=127.0.0.1/32
# shellcheck source=tests/clients/lib/server.sh
source lib/server.sh

node_test shlink.mjs
