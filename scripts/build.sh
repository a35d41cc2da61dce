# shellcheck shell=bash
# Part of ./dev: builds the pages, the binary and the static site.

# Trunk rewrites its output every time, which would rebuild the binary, so it runs only after a change.
build_pages() (
    cd "$root" || exit
    local built=frontend/dist/index.html
    local sources=(
        shared/{src,Cargo.toml}
        frontend/{src,index.html,Cargo.toml}
        static/{demo,icon.svg,lessons,recordings,scripts,styles}
        Cargo.{toml,lock} Trunk.toml .cargo
    )
    if [[ ! -f $built || -n $(find "${sources[@]}" -newer $built -print -quit) ]]; then
        say "building the pages"
        env -u NO_COLOR trunk build --locked >&2
    fi
)

build() {
    set_up_toolchain
    build_programs
}

build_programs() {
    build_pages
    # With --examples cargo picks the features that the tests use, so the two share one build of the dependencies.
    cargo build --manifest-path "$root/Cargo.toml" "${native[@]}" --bins --examples >&2
}

# Fills site/ with the pages and the service worker that keeps them offline.
build_site() (
    set_up_toolchain
    build_pages
    rm -rf "$root/site"
    cp -r "$root/frontend/dist" "$root/site"
    cd "$root/site" || exit
    rm annotator*
    sed -i 's/data-server="yes"/data-server="no"/' index.html
    local offline_files build_id
    # The explorer and its sample run are too large to keep offline.
    mapfile -t offline_files < <(printf '%s\n' * | grep -v '^workbench\|^sample-run')
    build_id=$(cat "${offline_files[@]}" | sha256sum | cut -c1-16)
    sed "s/@BUILD@/$build_id/; s/@FILES@/${offline_files[*]}/" "$root/static/scripts/offline.js" >offline.js
)
