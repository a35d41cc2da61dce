# shellcheck shell=bash
# Part of ./dev: libFuzzer on the parsers, with the stable compiler. The corpus and the finds stay in target/fuzz.

# fuzz [SECONDS [PARSER...]]: fuzzes each parser, or those that are named, for that long.
fuzz() {
    local seconds=${1:-60}
    local parsers=("${@:2}")
    [[ $seconds =~ ^[1-9][0-9]*$ ]] || fail "$seconds is not a number of seconds"
    set_up_toolchain

    local folder=$root/target/fuzz
    # With a target named, build scripts are not instrumented.
    local triple=x86_64-unknown-linux-gnu
    local coverage=(-Cllvm-args=-sanitizer-coverage-{level=4,inline-8bit-counters,pc-table,trace-compares})
    RUSTFLAGS="-Cpasses=sancov-module ${coverage[*]} -Cdebug-assertions" cargo build --manifest-path "$root/Cargo.toml" \
        --release --locked --package graphmoot-fuzz --features link --target $triple --target-dir "$folder/build" >&2
    local fuzzer=$folder/build/$triple/release/graphmoot-fuzz
    if ((${#parsers[@]} == 0)); then read -ra parsers < <("$fuzzer"); fi

    local failed=()
    local parser
    for parser in "${parsers[@]}"; do
        mkdir -p "$folder/corpus/$parser"
        cd "$folder/corpus/$parser" || return
        FUZZ_PARSER=$parser "$fuzzer" . -max_total_time="$seconds" -timeout=20 -print_final_stats=1 \
            -artifact_prefix="$folder/$parser-" >"$folder/$parser.log" 2>&1 || failed+=("$parser")
        echo "$parser: $(sed -n 's/^stat::number_of_executed_units: *//p' "$folder/$parser.log") inputs"
    done
    ((${#failed[@]} == 0)) || fail "faults in ${failed[*]}: their logs and inputs are in $folder"
}
