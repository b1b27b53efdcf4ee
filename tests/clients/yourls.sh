#!/usr/bin/env bash
# Two Python clients for YOURLS against duan.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=tests/clients/lib/server.sh
source lib/server.sh

NO_PROXY=127.0.0.1 python -B yourls_clients.py --verbose
