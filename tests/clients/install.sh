#!/usr/bin/env bash
# `cargo install` with a toolchain that has no wasm target: it stops among the first crates, and says how to add it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source scripts/processes.sh
work=$(mktemp -d)
at_exit "rm -rf '$work'"
at_exit "((exit_status == 0)) || tail -n 30 '$work/log' >&2"

host=$(rustc --print host-tuple)
mkdir -p "$work/lib/rustlib"
ln -s "$(rustc --print sysroot)/lib/rustlib/$host" "$work/lib/rustlib/"
printf '#!/bin/sh\nexec "%s" --sysroot "%s" "$@"\n' "$(command -v rustc)" "$work" >"$work/rustc"
chmod +x "$work/rustc"

if RUSTC=$work/rustc cargo install --locked --path . --jobs 2 --root "$work" --target-dir "$work/target" 2>"$work/log"; then
    exit 1
fi
grep --quiet 'Add it with: rustup target add wasm32-unknown-unknown' "$work/log"
(($(grep --count Compiling "$work/log") < 20))
