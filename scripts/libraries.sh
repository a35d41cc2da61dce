# shellcheck shell=bash
# Part of ./dev: finds the toolchain's libraries that a program needs, and copies them with their licences.

# copy_libraries FOLDER PROGRAM: copies those that are the toolchain's. The system's own are left to the system.
copy_libraries() {
    local library
    while read -r library; do
        if [[ $library == "$LIBTORCH"/* ]]; then cp --dereference --force "$library" "$1"; fi
    done < <(needed_libraries "$2" | sort --unique)
}

# link_sonames FOLDER PATCHELF: a library that one program asks for by an alias, another may ask for by its own name.
# For example libgomp.so.1 is LLVM's libomp.so, and ldd lists only the first name under which a library is loaded.
link_sonames() {
    local library soname
    while read -r library; do
        soname=$("$2" --print-soname "$library")
        if [[ -n $soname && ! -e $1/$soname ]]; then ln --symbolic "${library##*/}" "$1/$soname"; fi
    done < <(find "$1" -type f)
}

needed_libraries() {
    local linked loaded
    linked=$(linked_libraries "$1")
    echo "$linked"
    if [[ $linked == *libtorch* ]]; then
        mapfile -t loaded < <(loaded_libraries)
        printf '%s\n' "${loaded[@]}"
        linked_libraries "${loaded[@]}"
    fi
}

linked_libraries() {
    ldd "$@" | awk '$2 == "=>" { print $3 }'
}

# Prints the libraries that are opened by name as the program runs, and that ldd therefore does not list.
loaded_libraries() {
    local library
    local libraries=(
        # MKL picks among these by the processor.
        "$LIBTORCH"/lib/libmkl_{def,mc3,avx2,avx512,avx10,vml_*,core,intel_lp64,*_thread,sequential}.so.[0-9]
        # cuDNN's main library only loads its parts, and aborts the process if one is missing.
        "$LIBTORCH"/lib/libcudnn_*.so.[0-9]
        # cuDNN and libtorch both compile kernels as they run.
        "$LIBTORCH"/lib/lib{nvrtc,nvJitLink}.so.[0-9][0-9]
        "$LIBTORCH"/lib/libnvrtc-builtins.so.[0-9][0-9].[0-9]
        "$LIBTORCH"/lib/libcaffe2_nvrtc.so
    )
    for library in "${libraries[@]}"; do
        if [[ -e $library ]]; then echo "$library"; fi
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
