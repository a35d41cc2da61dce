# shellcheck shell=bash
# Part of ./dev: a folder that holds Graphmoot with all that it needs, and runs wherever it is put.

# bundle FOLDER [--without-torch | --with-tests [PYTORCH]]: fills the folder. Without torch it is one program, with no
# GNNs and no local models. With a version of PyTorch it has no libraries, and takes those of the machine's own PyTorch.
bundle() {
    local folder=$1
    local variant=${2:-}
    local pytorch=${3:-}
    [[ -z $pytorch || $variant == --with-tests ]] || fail "only --with-tests takes a version of PyTorch"
    case $variant in
    "" | --with-tests)
        set_up_toolchain
        if [[ -n $pytorch ]]; then use_pytorch "$pytorch"; fi
        build_programs
        ;;
    --without-torch)
        set_up_toolchain
        build_pages
        cargo build --manifest-path "$root/Cargo.toml" --release --locked --no-default-features >&2
        ;;
    *) fail "$variant is neither --without-torch nor --with-tests" ;;
    esac
    local binary=$root/target/release/graphmoot
    mkdir -p "$folder"/{bin,licences}
    cp "$binary" "$folder/bin"
    cp -r "$root"/{README.md,docs} "$folder"
    cp "$root"/LICENSE-* "$folder/licences"
    if [[ $variant == --with-tests ]]; then add_tests "$folder" "$pytorch"; fi
    local patchelf
    patchelf=$(environment bundler <"$root/scripts/environment.yml")/bin/patchelf
    if [[ -z $pytorch ]]; then
        mkdir "$folder/lib"
        copy_libraries "$folder/lib" "$binary"
        cp -r "$LIBTORCH"/share/licenses/* "$folder/licences"
        copy_licences "$folder"
        link_sonames "$folder/lib" "$patchelf"
    fi
    # An RPATH, unlike a RUNPATH, also finds the libraries' own libraries.
    # shellcheck disable=SC2016
    "$patchelf" --force-rpath --set-rpath '$ORIGIN/../lib' "$folder"/bin/*
}

# package [--without-torch | --with-tests [PYTORCH]]
package() {
    local variant=${1:-}
    local version name
    version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    name=graphmoot-$version${variant#-}${2:+-pytorch-$2}-linux-x86_64
    local packages=$root/target/package
    [[ $name != */* ]] || fail "package takes --without-torch, or --with-tests and a version of PyTorch"
    rm -rf "${packages:?}/$name"
    bundle "$packages/$name" "$@"
    tar --create --use-compress-program "gzip -1" --directory "$packages" --file "$packages/$name.tar.gz" "$name"
    echo "$packages/$name.tar.gz"
}

install_bundle() {
    local prefix shell file
    prefix=$(realpath --canonicalize-missing "${GRAPHMOOT_PREFIX:-$HOME/.local}")
    rm -rf "$prefix/lib/graphmoot.new"
    bundle "$prefix/lib/graphmoot.new" "${1:-}"
    rm -rf "$prefix/lib/graphmoot"
    mv "$prefix/lib/graphmoot.new" "$prefix/lib/graphmoot"
    mkdir -p "$prefix/bin"
    ln --symbolic --force ../lib/graphmoot/bin/graphmoot "$prefix/bin/graphmoot"
    while read -r shell file; do
        mkdir -p "$(dirname "$prefix/share/$file")"
        "$prefix/bin/graphmoot" completions "$shell" >"$prefix/share/$file"
    done <<'COMPLETIONS'
bash bash-completion/completions/graphmoot
zsh zsh/site-functions/_graphmoot
fish fish/vendor_completions.d/graphmoot.fish
COMPLETIONS
    [[ :$PATH: == *":$prefix/bin:"* ]] || say "add $prefix/bin to PATH"
    echo "$prefix/bin/graphmoot"
}
