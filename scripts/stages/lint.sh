# The stage of scripts/test that runs the linters.
# shellcheck shell=bash disable=SC2154

sources() { find "$@" -type f \( -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh' \); }

# clang-tidy takes minutes, so it starts before the first stage and runs on the cores that the others leave idle.
start_tidy() {
  install_packages "${test_packages[@]}" clang-19 clang-tidy-19
  install_java
  mkdir -p build
  set -m # a process group of its own, which ends with this script
  nice -n 19 scripts/tidy </dev/null >build/tidy.log 2>&1 &
  tidy_job=$!
  set +m
  trap 'kill -- "-$tidy_job" 2>/dev/null || true' EXIT
}

stage_lint() {
  install_packages clang-format-19 shellcheck
  sources bench examples include src tests | xargs clang-format-19 --dry-run --Werror
  shellcheck --external-sources scripts/{bench,demo,generate,lib.sh,test,tidy} scripts/stages/*.sh tests/*.sh .ci/run
  maven --quiet --non-recursive spotless:check
  python_env scripts/linters.yml build/linters
  build/linters/bin/ruff check bench tests/python
  build/linters/bin/ruff format --check bench tests/python
  build/linters/bin/mypy --config-file bench/pyproject.toml bench/tadpole_bench tests/python
  wait "$tidy_job" || fail "$(<build/tidy.log)"
  trap - EXIT
}
