# The stage of scripts/test that checks which GPUs a build is configured for, on made-up machines.
# shellcheck shell=bash disable=SC2154

# configure_in FOLDER PRESET [VARIABLE=VALUE...]: with the programs of FOLDER first on the PATH.
configure_in() {
  env -u CUDAARCHS -u CUDACXX PATH="$1:$PATH" "${@:3}" cmake --preset "$2" -B "$(mktemp --directory --tmpdir="$1")" 2>&1
}

# write_program FILE COMMANDS
write_program() {
  printf '#!/bin/sh\n%s\n' "$2" >"$1"
  chmod +x "$1"
}

stage_gpus() {
  has_nvcc || return 0
  install_packages "${build_packages[@]}"
  local folder
  folder=$(mktemp --directory)
  write_program "$folder/nvidia-smi" 'printf "8.9\n8.0\n8.0\n"'
  expect_output 'architectures 80-real;89-real;89-virtual' configure_in "$folder" release
  expect_output 'architectures 86' configure_in "$folder" release CUDAARCHS=86
  expect_output 'architectures 75-real;80-real;90-real' configure_in "$folder" dist
  write_program "$folder/nvidia-smi" 'exit 9'
  expect_output 'architectures 75-virtual' configure_in "$folder" release
  write_program "$folder/nvcc" "[ \"\$1\" = --version ] && exec echo release 11.8; exec '$(command -v nvcc)' \"\$@\""
  expect_output 'Building without CUDA' configure_in "$folder" release
  rm -r "$folder"
}
