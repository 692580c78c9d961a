# The stages of scripts/test that load the library into one process with another.
# shellcheck shell=bash

# run_python_tests ENVIRONMENT MODULE...: the modules are imported in this order.
run_python_tests() {
  TADPOLE_LIBRARY=$PWD/build/test/libtadpole.so PYTHONPATH=tests/python "$1/bin/python" -m unittest "${@:2}"
}

stage_numpy() {
  build_tests
  python_env tests/python/environment.yml build/numpy
  run_python_tests build/numpy test_numpy
}

stage_torch() {
  build_tests
  conda_env bench/environment.yml build/peers
  run_python_tests build/peers test_torch
  run_python_tests build/peers binding test_torch
}

stage_libnd4j() {
  install_java
  install_packages unzip
  build_tests
  python_env tests/python/environment.yml build/numpy
  local artifact folder=$PWD/build/libnd4j
  for artifact in org.nd4j:nd4j-native:1.0.0-M2.1 org.bytedeco:openblas:0.3.19-1.5.7; do
    maven --quiet --non-recursive dependency:copy -Dartifact="$artifact:jar:linux-x86_64" -DoutputDirectory="$folder"
  done
  unzip -q -j -o "$folder/*.jar" '*.so*' -d "$folder"
  LD_LIBRARY_PATH=$folder run_python_tests build/numpy test_libnd4j
  LD_LIBRARY_PATH=$folder LD_PRELOAD=libnd4jcpu.so run_python_tests build/numpy test_libnd4j
}
