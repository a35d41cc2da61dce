# shellcheck shell=bash
# Part of ./dev: installs the toolchain and other tools, each once, into the cache.

micromamba_url=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0/micromamba-linux-64
micromamba_sha256=9496f94a8b78c536573c93d946ec9bba74bd9ff79ee55aaa4b546e30db8f511b
leptosfmt_version=0.1.33

# Prints the path of micromamba, mamba or conda. If there is none, it fetches micromamba.
find_conda() {
    local candidate
    for candidate in micromamba mamba conda "$cache/micromamba"; do
        if command -v "$candidate"; then return; fi
    done
    say "fetching micromamba"
    local download=$cache/micromamba.part
    curl --fail --silent --show-error --location --output "$download" "$micromamba_url" ||
        fail "install micromamba, and try again"
    sha256sum --check --quiet <<<"$micromamba_sha256  $download" >&2 ||
        fail "the download is not the pinned micromamba"
    chmod +x "$download"
    mv "$download" "$cache/micromamba"
    echo "$cache/micromamba"
}

# environment NAME [PARENT] <FILE: prints the folder of the conda environment that FILE describes.
# If need be it installs the environment first, in PARENT or the cache.
environment() {
    local name=$1
    local parent=${2:-$cache}
    local description prefix conda
    description=$(grep -v '^#')
    prefix=$parent/$name-$(sha256sum <<<"$description" | cut -c1-10)
    if [[ ! -f $prefix/.complete ]]; then
        say "installing the $name environment into $prefix"
        conda=$(find_conda) || exit 1
        echo "$description" >"$prefix.yml"
        rm -rf "$prefix"
        "$conda" env create --yes --quiet --prefix "$prefix" --file "$prefix.yml" >&2 ||
            fail "the $name environment could not be installed"
        touch "$prefix/.complete"
    fi
    echo "$prefix"
}

# cargo_tool PROGRAM PACKAGE VERSION [FLAGS]: builds a program from crates.io, unless $cache/PROGRAM-VERSION has it.
cargo_tool() {
    local program=$1
    local package=$2
    local version=$3
    local folder=$cache/$program-$version
    if [[ -x $folder/bin/$program ]]; then return; fi
    say "building $program $version"
    # These tools have little to do, so the quickest build is best: no optimisation, and no debug information.
    CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0 cargo install --quiet --debug --root "$folder" \
        --target-dir "$folder/build" --version "$version" --bin "$program" "${@:4}" "$package" >&2 ||
        fail "$program could not be built"
    rm -rf "$folder/build"
}

# node_modules FILE: prints the folder of the packages in a package.json, after installing them if need be.
node_modules() {
    local manifest=$1
    local folder
    folder=$cache/node-$(sha256sum <"$manifest" | cut -c1-10)
    if [[ ! -f $folder/.complete ]]; then
        say "installing the packages of $manifest into $folder"
        mkdir -p "$folder"
        cp "$manifest" "$folder"
        npm install --prefix "$folder" --no-audit --no-fund --ignore-scripts --loglevel error >&2 ||
            fail "npm could not install them"
        touch "$folder/.complete"
    fi
    echo "$folder/node_modules"
}

# Puts Rust, the C++ compiler, libtorch, Trunk and wasm-bindgen into this shell's environment.
set_up_toolchain() {
    [[ $(uname -sm) == "Linux x86_64" ]] || fail "only Linux on x86-64 is supported"
    mkdir -p "$cache"
    local build
    build=$(libtorch_build) || exit 1
    LIBTORCH=$(sed "s/cpu_mkl/$build/" "$root/environment.yml" | environment toolchain)
    export LIBTORCH
    export CC_x86_64_unknown_linux_gnu=$LIBTORCH/bin/x86_64-conda-linux-gnu-cc
    export CXX_x86_64_unknown_linux_gnu=$LIBTORCH/bin/x86_64-conda-linux-gnu-c++
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=$CC_x86_64_unknown_linux_gnu
    export CARGO_TARGET_DIR=$root/target
    # Or apalis would check its queries against any DATABASE_URL while it is compiled.
    export SQLX_OFFLINE=true

    # The wasm-bindgen program must have the same version as the crate.
    local bindgen_version
    bindgen_version=$(grep -A1 '^name = "wasm-bindgen"$' "$root/Cargo.lock" | sed -n 's/^version = "\(.*\)"/\1/p')
    export PATH=$cache/wasm-bindgen-$bindgen_version/bin:$cache/leptosfmt-$leptosfmt_version/bin:$LIBTORCH/bin:$PATH
    cargo_tool wasm-bindgen wasm-bindgen-cli "$bindgen_version"
}

# Sets `linters` to the folders of the linters' programs, as for PATH.
# For the tests, it sets NODE_MODULES to the packages from npm, and TEST_PYTHON to a Python with those from conda.
set_up_linters() {
    local programs
    programs=$(environment lint <"$root/tests/environment.yml")/bin
    NODE_MODULES=$(PATH=$programs:$PATH node_modules "$root/tests/package.json")
    export NODE_MODULES
    export TEST_PYTHON=$programs/python
    linters=$NODE_MODULES/.bin:$programs
}

# conda-forge does not have it. set_up_toolchain has put its folder on PATH.
set_up_leptosfmt() {
    cargo_tool leptosfmt leptosfmt "$leptosfmt_version" --locked
}

set_up_browser() {
    if command -v chromium >/dev/null && command -v chromedriver >/dev/null; then return; fi
    command -v apt-get >/dev/null || fail "the browser tests need chromium and chromedriver on PATH"
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if ((EUID != 0)); then as_root=(sudo "${as_root[@]}"); fi
    say "installing Chromium"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -qq --no-install-recommends chromium chromium-driver fonts-dejavu-core >/dev/null
}
