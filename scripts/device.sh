# shellcheck shell=bash
# Part of ./dev: chooses the build of libtorch from GRAPHMOOT_DEVICE and the NVIDIA driver.

# Prints the start of the name of a conda-forge build.
libtorch_build() {
    local device=${GRAPHMOOT_DEVICE:-auto}
    [[ $device =~ ^(auto|cpu|cuda(:[0-9]+)?)$ ]] || fail "$device is no device: name auto, cpu, cuda or cuda:N"
    local driver
    if [[ $device == cpu ]]; then
        echo cpu_mkl
    elif driver=$(gpu_values driver_version) && [[ $driver =~ ^[0-9]+\. ]]; then
        build_for_driver "$device" "${driver%%.*}"
    elif [[ $device == auto ]]; then
        echo cpu_mkl
    else
        # It is meant for another machine, and CUDA 12 runs on the most drivers.
        echo cuda129_mkl
    fi
}

# build_for_driver DEVICE MAJOR: CUDA 13 needs driver 580 and compute capability 7.5, and CUDA 12 needs 525 and 5.0.
build_for_driver() {
    local device=$1
    local driver=$2
    if ((driver < 525)); then
        without_gpu "$device" "the NVIDIA driver is version $driver, and CUDA 12 needs 525 or later"
        return
    fi
    # In tenths, with the oldest GPU first.
    local capabilities
    mapfile -t capabilities < <(gpu_values compute_cap | tr -d . | grep -x '[0-9]\+' | sort --numeric-sort)
    if ((${#capabilities[@]} == 0)); then
        echo cuda129_mkl
    elif ((capabilities[-1] < 50)); then
        without_gpu "$device" "the GPU's compute capability is below 5.0"
    elif ((driver >= 580 && capabilities[0] >= 75)); then
        echo cuda130_mkl
    else
        echo cuda129_mkl
    fi
}

# without_gpu DEVICE REASON
without_gpu() {
    [[ $1 == auto ]] || fail "$1 cannot be used, since $2"
    say "building for the CPU, since $2"
    echo cpu_mkl
}

# gpu_values FIELD: prints a line for each GPU.
gpu_values() {
    nvidia-smi --query-gpu="$1" --format=csv,noheader 2>/dev/null
}
