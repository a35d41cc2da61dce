# shellcheck shell=bash
# Part of ./dev: every linter, the quick ones first.

lint() {
    cd "$root" || exit
    set_up_linters
    set_up_leptosfmt
    PATH=$linters:$PATH lint_scripts
    PATH=$linters:$PATH python scripts/check_layers.py
    lint_rust
}

lint_scripts() {
    shellcheck --external-sources --check-sourced dev .ci/run scripts/check
    ruff check
    ruff format --check
    mypy
    lint_api_example
    local tsc=(tsc --noEmit --allowJs --checkJs --strict --target es2022 --module es2022)
    "${tsc[@]}" --lib es2022,dom static/scripts/start.js static/scripts/session.js
    "${tsc[@]}" --lib es2022,webworker static/scripts/offline.js
    oxlint --deny-warnings --deny suspicious static/scripts
    python -m unittest discover --quiet --start-directory scripts
}

# The page has the script's only copy.
lint_api_example() {
    local script=target/api_example.py
    mkdir -p target
    awk '/^```$/ { inside = 0 } inside; /^```python$/ { inside = 1 }' docs/api.md >"$script"
    [[ -s $script ]] || fail "docs/api.md has no Python script"
    ruff check "$script"
    ruff format --diff --quiet "$script"
    mypy "$script"
}

lint_rust() {
    cargo fmt --all --check
    leptosfmt --check --quiet frontend/src || fail "format the views with: ./dev exec leptosfmt frontend/src"
    cargo clippy "${native[@]}" --all-targets -- -D warnings
    # The fuzzer is checked with the torch-free binary, so that the two share their dependencies.
    cargo clippy --release --locked --package graphmoot --package graphmoot-fuzz --no-default-features -- -D warnings
    cargo clippy --profile wasm --locked --package graphmoot-frontend --target wasm32-unknown-unknown -- -D warnings
}
