name: tadpole-linters
channels:
  - conda-forge
dependencies:
  - mypy=2.3.0
  - ruff=0.16.9
