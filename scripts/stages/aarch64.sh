# The stage of scripts/test that cross-compiles for 64-bit Arm, and runs the examples under qemu-user.
# shellcheck shell=bash disable=SC2154

stage_aarch64() {
  install_packages "${build_packages[@]}" g++-aarch64-linux-gnu qemu-user
  build aarch64
  # The demo times arrays of many megabytes, which takes minutes there.
  ctest --test-dir build/aarch64 --output-on-failure --exclude-regex demo
}
