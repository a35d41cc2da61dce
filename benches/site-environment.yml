# What `./dev bench site` drives Chromium with.
name: graphmoot-browser-driver
channels:
  - conda-forge
dependencies:
  - python>=3.12
  - selenium>=4
