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
    # The pages that these style need a server.
    local sheet
    for sheet in exhibit labelling models questions study-lead; do
        rm "$sheet.css"
        sed -i "s|<link [^>]*href=\"./$sheet.css\"[^>]*>||" index.html
    done
    local build_id first_files replay_files
    build_id=$(cat -- * | sha256sum | cut -c1-16)
    sed -i "s/data-server=\"yes\"/data-server=\"no\" data-build=\"$build_id\"/" index.html
    # The explorer and its sample run are large, so they are kept only for those who open a replay.
    first_files=$(printf '%s\n' * | grep -v '^workbench\|^sample-run' | xargs)
    replay_files=$(sha256sum workbench* sample-run* | sed -E 's/(\w+) +(.+)/\2=\1/' | xargs)
    sed "s/@BUILD@/$build_id/; s/@FILES@/$first_files/; s/@REPLAY_FILES@/$replay_files/" \
        "$root/static/scripts/offline.js" >offline.js
)
