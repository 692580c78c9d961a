# The newest Boost and GoogleTest, for the stage clang. The other stages use the distribution's.
name: tadpole-libraries
channels:
  - conda-forge
dependencies:
  - gtest=1.18.0
  - libboost-devel=1.91.0
