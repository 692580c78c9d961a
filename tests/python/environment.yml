# Debian's NumPy 1.24 has neither versioned DLPack tensors nor bool ones.
name: tadpole-numpy
channels:
  - conda-forge
dependencies:
  - numpy=2.5.4
