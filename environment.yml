# The whole toolchain. `./dev` installs it, and swaps libtorch for a CUDA build where scripts/device.sh chooses one.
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
