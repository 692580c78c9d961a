# The stage of scripts/test that runs each libFuzzer target for TADPOLE_FUZZ_SECONDS, by default ten minutes. A failing
# input is left in build/fuzz: add it to its corpus in tests/data/fuzz, as "basenc --base16 --wrap=0" prints it.
# shellcheck shell=bash disable=SC2154

# unpack_corpus FILE FOLDER
unpack_corpus() {
  local line count=0
  mkdir -p "$2"
  while read -r line; do
    ((++count))
    basenc --base16 --decode <<<"$line" >"$2/kept-$count"
  done < <(grep -v '^#' "$1")
}

stage_fuzz() {
  install_packages "${test_packages[@]}" clang-19 libclang-rt-19-dev llvm-19
  build fuzz
  local corpus subject
  for corpus in tests/data/fuzz/*.hex; do
    subject=$(basename "$corpus" .hex)
    unpack_corpus "$corpus" "build/fuzz/corpus/$subject"
    "build/fuzz/tests/fuzz/${subject}_fuzzer" "build/fuzz/corpus/$subject" -max_total_time="${TADPOLE_FUZZ_SECONDS:-600}" \
      -max_len=400 -timeout=10 -rss_limit_mb=1024 -malloc_limit_mb=64 -artifact_prefix="build/fuzz/$subject-"
  done
}
