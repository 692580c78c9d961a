name: tadpole-linters
channels:
  - conda-forge
dependencies:
  - mypy=1.20.0
  - ruff=0.16.9
