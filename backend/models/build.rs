//! Tells the linker where libtorch is. Link arguments do not pass from a library to its users, so the binary's build
//! script runs this too.

pub fn main() {
    println!("cargo:rerun-if-env-changed=LIBTORCH");
    if let Ok(prefix) = std::env::var("LIBTORCH") {
        println!("cargo:rustc-link-arg=-Wl,-rpath,{prefix}/lib");
    }
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        // Nothing refers to libtorch by name, so the linker would drop it, and with it the CUDA library that it loads.
        println!("cargo:rustc-link-arg=-Wl,--push-state,--no-as-needed,-ltorch,--pop-state");
        // What libtorch itself needs, such as the NVIDIA driver, may be only on the machine that the program is for.
        println!("cargo:rustc-link-arg=-Wl,--allow-shlib-undefined");
    }
}
