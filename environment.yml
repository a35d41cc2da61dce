# The whole toolchain. `./dev` installs it, and swaps libtorch for its CUDA build where an NVIDIA driver is present.
name: graphmoot
channels:
  - conda-forge
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - trunk=0.21.14
  - binaryen=121
  - cxx-compiler
  - libtorch=2.10.0=cpu_mkl*
