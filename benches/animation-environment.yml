# For the README's animation: Python, what drives Chromium, and what writes the pictures.
name: graphmoot-animation
channels:
  - conda-forge
dependencies:
  - python>=3.12
  - selenium>=4
  - pillow
