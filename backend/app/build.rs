//! Links libtorch, and rebuilds the binary when what it embeds changes.

#[path = "../models/build.rs"]
mod libtorch;

fn main() {
    if std::env::var_os("CARGO_FEATURE_TORCH").is_some() {
        libtorch::main();
    }
    // Cargo would rebuild every time for a folder that does not exist.
    let _ = std::fs::create_dir_all("../../frontend/dist");
    for embedded in ["../../frontend/dist", "../../static/recordings", "migrations"] {
        println!("cargo:rerun-if-changed={embedded}");
    }
}
