# shellcheck shell=bash
# Finds what ./x needs, and installs what is missing after saying so.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/duan
wasm_target=wasm32-unknown-unknown
# Debian keeps nginx and HAProxy where an ordinary user's PATH does not look.
PATH=$PATH:/usr/sbin

say() { printf 'x: %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }

fail() {
    say "$*"
    exit 1
}

install_packages() {
    local sudo=() by_hand="Install $* (Debian's names) and run this again."
    has apt-get || fail "There is no apt-get here. $by_hand"
    if ((EUID != 0)); then
        has sudo || fail "Installing needs root. $by_hand"
        sudo=(sudo)
    fi
    say "Installing with apt-get: $*"
    if ! "${sudo[@]}" apt-get update -qq ||
        ! "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"; then
        fail "apt-get failed. $by_hand"
    fi
}

# Each argument is PROGRAM:PACKAGE.
need_programs() {
    local pair missing=()
    for pair; do
        has "${pair%%:*}" || missing+=("${pair#*:}")
    done
    ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

oldest_rust() { sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml; }

rust_is_new_enough() {
    has cargo && printf '%s\n' "$(oldest_rust)" "$(rustc --version 2>/dev/null | cut -d' ' -f2)" | sort --check=quiet -V
}

rust_is_ready() {
    rust_is_new_enough && [[ -d $(rustc --print target-libdir --target $wasm_target) ]]
}

need_rust() {
    need_programs cc:build-essential
    rust_is_ready && return
    if [[ ! -x $cache/toolchain/bin/rustc ]]; then
        if has rustup && rust_is_new_enough; then
            say "Adding Rust's $wasm_target target with rustup."
            # Where it cannot reach its server, rustup waits for good.
            timeout 60 rustup target add $wasm_target && rust_is_ready && return
            say "rustup could not add it."
        fi
        has micromamba ||
            fail "duan needs Rust $(oldest_rust) or later with its wasm target. Install rustup, then run:" \
                "rustup update stable && rustup target add $wasm_target"
        say "Installing Rust with its wasm target from conda-forge into $cache/toolchain."
        micromamba create -q -y -p "$cache/toolchain" -c conda-forge rust=1.96 rust-std-$wasm_target=1.96 binaryen
    fi
    PATH=$cache/toolchain/bin:$PATH
    rust_is_ready || fail "The Rust in $cache/toolchain is too old or incomplete. Delete that folder and run this again."
}

need_postgres() {
    find_postgres && return
    install_packages postgresql
    find_postgres || fail "PostgreSQL's initdb is still missing. Put its folder on PATH."
}

need_node() {
    need_programs node:nodejs npm:npm
    (($(node -p 'parseInt(process.versions.node)') >= 20)) || fail "The tests need Node.js 20 or later (package nodejs)."
    # npm rewrites this file at the end of each install.
    [[ end2end/node_modules/.package-lock.json -nt end2end/package-lock.json ]] && return
    say "Installing the packages of end2end/package.json with npm."
    (cd end2end && npm ci --no-audit --no-fund)
}

# need_python_packages REQUIREMENTS FOLDER: keeps them installed in a virtual environment there.
need_python_packages() {
    local wanted=$1 folder=$2
    if ! cmp --quiet "$wanted" "$folder/requirements.txt"; then
        python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
        say "Installing $wanted with pip into $folder."
        python3 -m venv --clear "$folder"
        "$folder/bin/pip" install --quiet --disable-pip-version-check --requirement "$wanted"
        cp "$wanted" "$folder/requirements.txt"
    fi
}

# Puts the programs of tests/clients/requirements.txt on PATH.
need_python_tools() {
    need_python_packages tests/clients/requirements.txt "$cache/python"
    PATH=$cache/python/bin:$PATH
}
