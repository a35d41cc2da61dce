# For `./dev package --with-tests PYTORCH`, which takes libtorch from PyTorch's wheel.
name: graphmoot-wheels
channels:
  - conda-forge
dependencies:
  - python=3.13
  - pip
  - unzip
