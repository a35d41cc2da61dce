# shellcheck shell=bash
# Part of ./dev: adds to a bundle the numeric tests, the benchmarks, and the script `check` that runs them.

# use_pytorch VERSION: compiles and links against that release of PyTorch from PyPI, in place of conda-forge's libtorch.
# libtorch's C++ interface changes with each release, so a program runs only with the release that it was built for.
use_pytorch() {
    local version=$1
    [[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "$version is not a version of PyTorch, such as 2.11.0"
    local folder=$cache/pytorch-$version
    if [[ ! -f $folder/.complete ]]; then
        say "installing PyTorch $version's headers and CPU libraries into $folder"
        local tools
        tools=$(environment wheels <"$root/scripts/wheels-environment.yml")/bin
        rm -rf "$folder"
        "$tools/python" -m pip download --quiet --no-deps --only-binary :all: --dest "$folder" "torch==$version" >&2 ||
            fail "PyTorch $version could not be downloaded"
        "$tools/unzip" -q "$folder"/*.whl -d "$folder" 'torch/include/*' torch/lib/lib{c10,torch,torch_cpu}.so
        rm "$folder"/*.whl
        touch "$folder/.complete"
    fi
    export LIBTORCH=$folder/torch
}

# add_tests FOLDER [PYTORCH]: for an installed PyTorch the bundle is meant to be small, so it gets no models.
add_tests() {
    local folder=$1
    local pytorch=${2:-}
    local tests
    tests=$(cargo test --manifest-path "$root/Cargo.toml" "${native[@]}" --lib --no-run --message-format json |
        sed -n 's/.*"executable":"\([^"]*graphmoot_models-[^"]*\)".*/\1/p')
    cp "$tests" "$folder/bin/numeric_tests"
    cp "$root"/target/release/examples/{time_decoder,time_epochs,write_bench_inputs} "$folder/bin"
    x86_64-conda-linux-gnu-strip "$folder"/bin/*
    mkdir "$folder/fixtures"
    cp -r "$root"/tests/fixtures/{decoder,gnn,minilm.json} "$folder/fixtures"
    cp "$root/scripts/check" "$folder"
    if [[ -n $pytorch ]]; then
        echo "$pytorch" >"$folder/pytorch-version"
    else
        say "running the tests that need a model, which downloads it into the bundle"
        HF_HUB_CACHE=$folder/models GRAPHMOOT_DEVICE=cpu "$tests" minilm with_smollm2 >&2
    fi
}
