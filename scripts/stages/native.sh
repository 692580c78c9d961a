# The stages of scripts/test that run the C++ tests.
# shellcheck shell=bash disable=SC2154

build_tests() {
  install_packages "${test_packages[@]}"
  # Without a GPU the default is PTX alone, which would leave the assembler's checks out.
  build test -DTADPOLE_GPUS="$(has_gpu || echo 90)"
}

# The tests run side by side, so their idle threads must not spin.
run_ctest() { OMP_WAIT_POLICY=passive ctest --test-dir "build/$1" --parallel "$(nproc)" --output-on-failure; }

stage_native() {
  build_tests
  run_ctest test
}

stage_cpu() {
  install_packages "${test_packages[@]}"
  build cpu
  run_ctest cpu
}

stage_emulated() {
  [[ $(uname -m) == x86_64 ]] || return 0
  install_packages qemu-user
  build_tests
  OMP_WAIT_POLICY=passive qemu-x86_64 -cpu qemu64 build/test/tests/tadpole_tests --gtest_brief=1 \
    --gtest_filter='*/baseline*:Npy.*:Descriptors.*:Calls.*-*Accuracy*:*OverManyTiles*:*Long*:*ThreadCount*:*Law*:*OneStream*'
}

stage_clang() {
  install_packages "${test_packages[@]}" clang-19
  if has_conda; then
    conda_env scripts/libraries.yml build/libraries
    # That GoogleTest uses symbols of the newer libstdc++ beside it, which the loader finds and the linker does not.
    build clang -DCMAKE_PREFIX_PATH="$PWD/build/libraries" -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined
  else
    echo "Without micromamba, mamba or conda, this stage too uses the distribution's Boost and GoogleTest." >&2
    build clang
  fi
  run_ctest clang
}
