# Linters for the project's shell and Python, and Node.js for package.json. Only `./dev test` needs them.
name: graphmoot-lint
channels:
  - conda-forge
dependencies:
  - shellcheck>=0.11
  - ruff>=0.16
  - mypy>=2.3
  - nodejs>=22
