# The peers of scripts/bench on the CPU. For a GPU, use a Python that has a CUDA build of PyTorch, and CuPy.
name: tadpole-bench
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy>=2
  - pytorch-cpu>=2.10
