# shellcheck shell=bash
# Part of ./dev: runs the tests, and says which did not run.

test_log=$root/target/last-test.log
# The product tests that are run a second time, on PostgreSQL.
store_tests=(
    large_graphs::what lost_work:: access:: benchmark_runs:: runs::list:: faults::after faults::the http:: revisions::
    studies:: erasure::
)

# test_all [NAME]: every linter and test, or with NAME only the tests that match it.
test_all() {
    cd "$root" || exit
    set_up_toolchain
    # The pages' build leaves a core idle for minutes, so what does not need the pages is prepared meanwhile.
    prepare_tests "$@" &
    local preparation=$!
    # If the build fails, that must not outlive this script and clash with the next.
    trap wait EXIT
    set_up_browser
    build_site
    wait "$preparation"

    # The browser tests take axe-core from NODE_MODULES, and the API's tests run TEST_PYTHON.
    set_up_linters
    if (($# == 0)); then lint; fi
    start_postgres
    rm -f "$test_log"
    # Tests that need the data mirror are marked `ignore`, and run only where it is set.
    cargo_test "${native[@]}" --no-fail-fast -- ${GRAPHMOOT_DATA_MIRROR:+--include-ignored} "$@"
    if (($# == 0)); then
        say "the store's tests again, on PostgreSQL"
        GRAPHMOOT_TEST_ON_POSTGRES=1 cargo_test "${native[@]}" --test product -- "${store_tests[@]}"
    fi
    report_skipped_tests
}

prepare_tests() {
    set_up_linters
    postgres_programs >/dev/null
    if (($# == 0)); then set_up_leptosfmt; fi
    # These tests are of the crates below the binary, which alone embeds the pages.
    cargo test "${native[@]}" --no-run --lib --test rules --test providers
}

# test_crate CRATE [NAME]: one crate's own tests. The whole-product tests in tests/ are not among them.
test_crate() {
    local selection
    case ${1:-} in
    # Selected alone, these two need no libtorch, and an edit rebuilds no crate above them.
    core) selection=(--release --locked --package graphmoot-core --features schema) ;;
    llm) selection=(--release --locked --package graphmoot-llm) ;;
    # These two use the full test's own build. --lib adds the unit tests of core and llm, which take under a second.
    models) selection=("${native[@]}" --lib) ;;
    app) selection=("${native[@]}" --bin graphmoot) ;;
    *) fail "name a crate: core, llm, models or app" ;;
    esac
    cd "$root" || exit
    set_up_toolchain
    rm -f "$test_log"
    cargo_test "${selection[@]}" --no-fail-fast -- ${GRAPHMOOT_DATA_MIRROR:+--include-ignored} "${@:2}"
    report_skipped_tests
}

# Runs `cargo test`, and adds its results to the log. It also fails if no test ran, as after a misspelt name.
cargo_test() {
    mkdir -p "$root/target"
    if ! cargo test "$@" | tee --append "$test_log"; then
        report_skipped_tests
        fail "the tests failed"
    fi
    if ! grep --quiet '^test result: ok\. [1-9]' "$test_log"; then
        report_skipped_tests
        fail "no test ran"
    fi
}

report_skipped_tests() {
    local skipped
    skipped=$(sed -n 's/^test \(.*\) \.\.\. ignored\(.*\)$/    \1\2/p' "$test_log" | sort --unique)
    if [[ -n $skipped ]]; then
        say "these tests were SKIPPED, and have not passed:"
        echo "$skipped" >&2
    fi
}
