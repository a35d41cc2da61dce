# shellcheck shell=bash
# Part of ./dev: a folder that holds Graphmoot with all that it needs, and runs wherever it is put.

# bundle FOLDER [--without-torch]: fills the folder. Without torch it is one program, with no GNNs and no local models.
bundle() {
    local folder=$1
    local variant=${2:-}
    case $variant in
    "") build ;;
    --without-torch)
        set_up_toolchain
        build_pages
        cargo build --manifest-path "$root/Cargo.toml" --release --locked --no-default-features >&2
        ;;
    *) fail "$variant is not --without-torch" ;;
    esac
    local patchelf
    patchelf=$(environment bundler <"$root/scripts/environment.yml")/bin/patchelf
    local binary=$root/target/release/graphmoot
    mkdir -p "$folder"/{bin,lib,licences}
    cp "$binary" "$folder/bin"
    ldd "$binary" | awk '$2 == "=>" { print $3 }' | copy_libraries "$folder/lib"
    if [[ -z $variant ]]; then
        # MKL picks these by the processor as it runs, so ldd does not list them.
        printf '%s\n' "$LIBTORCH"/lib/libmkl_{def,mc3,avx2,avx512,avx10,vml_*,core,intel_lp64,*_thread,sequential}.so.[0-9] |
            copy_libraries "$folder/lib"
    fi
    # An RPATH, unlike a RUNPATH, also finds the libraries' own libraries.
    # shellcheck disable=SC2016
    "$patchelf" --force-rpath --set-rpath '$ORIGIN/../lib' "$folder/bin/graphmoot"
    cp -r "$root"/{README.md,docs} "$folder"
    cp -r "$root"/LICENSE-* "$LIBTORCH"/share/licenses/* "$folder/licences"
    copy_licences "$folder"
}

# copy_libraries FOLDER <PATHS: copies those that are the toolchain's. The system's own are left to the system.
copy_libraries() {
    local library
    while read -r library; do
        if [[ $library == "$LIBTORCH"/* && -e $library ]]; then cp --dereference --force "$library" "$1"; fi
    done
}

# copy_licences FOLDER: copies the licences of each conda package that has a library in the bundle.
copy_licences() {
    local library record source
    for library in "$1"/lib/*; do
        record=$(grep -lF "\"lib/${library##*/}\"" "$LIBTORCH"/conda-meta/*.json | head -1) || continue
        source=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")/info/licenses
        if [[ -d $source ]]; then cp -rT "$source" "$1/licences/$(basename "$record" .json)"; fi
    done
}

package() {
    local version name
    version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
    name=graphmoot-$version${1:+-without-torch}-linux-x86_64
    local packages=$root/target/package
    rm -rf "${packages:?}/$name"
    bundle "$packages/$name" "${1:-}"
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
