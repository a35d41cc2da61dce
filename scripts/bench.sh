# shellcheck shell=bash
# Part of ./dev: runs one of benches/*_bench.py, or the README's animation, after setting up what it needs.

bench() {
    local name=$1
    local script=$root/benches/${name//-/_}_bench.py
    [[ -f $script ]] || fail "name a benchmark: $(benchmark_names)"

    case $name in
    site) build_site ;;
    install) set_up_toolchain ;;
    *) build ;;
    esac
    case $name in
    site | graph-view) set_up_browser ;;
    cluster) start_postgres ;;
    # Their peers run on the CPU.
    decoder | gnn) export GRAPHMOOT_DEVICE=cpu ;;
    esac

    local peers
    case $name in
    # These need no PyTorch, so a small environment does.
    site | graph-view | cluster | install | limits | load | study)
        peers=$(environment browser-driver <"$root/benches/site-environment.yml")
        ;;
    *) peers=$(environment peers <"$root/benches/environment.yml") ;;
    esac
    if [[ $name == graph-view ]]; then
        NODE_MODULES=$(PATH=$peers/bin:$PATH node_modules "$root/benches/package.json")
        export NODE_MODULES
    fi
    PATH=$peers/bin:$PATH python "$script"
}

record_animation() {
    build_site
    set_up_browser
    local tools
    tools=$(environment animation <"$root/benches/animation-environment.yml")
    PATH=$tools/bin:$PATH python "$root/benches/stage_animation.py"
}

benchmark_names() {
    basename --suffix _bench.py "$root"/benches/*_bench.py | tr _ - | xargs
}
