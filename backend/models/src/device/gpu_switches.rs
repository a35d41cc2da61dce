//! Sets the process-wide switches of libtorch that a GPU needs. They are methods of its C++ class `at::Context`.

#![allow(unsafe_code, reason = "tch binds none of these methods")]
#![warn(clippy::undocumented_unsafe_blocks)]

use std::ffi::c_void;

// The names are mangled with their argument types, so a libtorch that changes one fails to link.
unsafe extern "C" {
    #[link_name = "_ZN2at13globalContextEv"]
    fn global_context() -> *mut c_void;
    #[link_name = "_ZN2at7Context14setSDPUseCuDNNEb"]
    fn use_cudnn_attention(context: *mut c_void, is_on: bool);
    #[link_name = "_ZN2at7Context26setDeterministicAlgorithmsEbb"]
    fn use_deterministic_algorithms(context: *mut c_void, is_on: bool, only_warns: bool);
    #[link_name = "_ZN2at7Context39setDeterministicFillUninitializedMemoryEb"]
    fn fill_uninitialised_memory(context: *mut c_void, is_on: bool);
}

pub(super) fn set_gpu_switches() {
    // SAFETY: the context is a static that lives as long as the process, and each method only stores its arguments.
    unsafe {
        let context = global_context();
        // On an H100 libtorch prefers cuDNN's attention, which plans anew for each length, and so for each token.
        use_cudnn_attention(context, false);
        // Deterministic mode would otherwise write NaN all over each new tensor.
        fill_uninitialised_memory(context, false);
        // Otherwise `index_add`, and with it the gradient of `index_select`, sums in any order, and no seed repeats.
        use_deterministic_algorithms(context, true, false);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    unsafe extern "C" {
        #[link_name = "_ZNK2at7Context19userEnabledCuDNNSDPEv"]
        fn uses_cudnn_attention(context: *mut c_void) -> bool;
        #[link_name = "_ZNK2at7Context23deterministicAlgorithmsEv"]
        fn is_deterministic(context: *mut c_void) -> bool;
        #[link_name = "_ZNK2at7Context36deterministicFillUninitializedMemoryEv"]
        fn fills_memory(context: *mut c_void) -> bool;
    }

    #[test]
    fn libtorch_takes_the_switches() {
        set_gpu_switches();
        // SAFETY: as above, and these methods only read.
        let found = unsafe {
            let context = global_context();
            [uses_cudnn_attention(context), is_deterministic(context), fills_memory(context)]
        };
        assert_eq!(found, [false, true, false]);
    }
}
