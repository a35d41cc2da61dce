# Linters for the project's shell and Python, which only `./dev test` needs.
name: graphmoot-lint
channels:
  - conda-forge
dependencies:
  - shellcheck>=0.11
  - ruff>=0.16
  - mypy>=2.3
