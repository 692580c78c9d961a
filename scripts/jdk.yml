name: tadpole-jdk
channels:
  - conda-forge
dependencies:
  - openjdk=25
