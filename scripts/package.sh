# shellcheck shell=bash
# `./x package`: the release archive.

# package BINARY
package() {
    local binary=$1 dist=${DUAN_DIST:-dist} name folder
    name=duan-$("$binary" --version | cut -d' ' -f2)-$(uname -m)-linux
    folder=$dist/$name
    rm -rf "$folder"
    mkdir -p "$folder/completions"
    install -m 755 "$binary" "$folder/duan"
    cp -R README.md LICENSE deploy docs "$folder/"
    "$binary" completions bash >"$folder/completions/duan.bash"
    "$binary" completions zsh >"$folder/completions/_duan"
    "$binary" completions fish >"$folder/completions/duan.fish"
    tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --directory "$dist" --file "$folder.tar.gz" "$name"
    rm -r "$folder"
    (cd "$dist" && sha256sum "$name.tar.gz" >"$name.tar.gz.sha256")
    say "Wrote $folder.tar.gz and its checksum."
}
