# Linters for the project's shell and Python, Python for the layer check, and Node.js for package.json.
name: graphmoot-lint
channels:
  - conda-forge
dependencies:
  - shellcheck>=0.11
  - ruff>=0.16
  - mypy>=2.3
  - python>=3.11
  - nodejs>=22
# For tests/openapi/, and for the example in docs/api.md.
  - openapi-spec-validator>=0.8
  - jsonschema>=4.24
  - pandas>=3
  - pandas-stubs>=3
  - requests>=2.32
