# The stage of scripts/test that runs the linters.
# shellcheck shell=bash disable=SC2154

sources() { find "$@" -type f \( -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh' \); }

stage_lint() {
  install_packages "${test_packages[@]}" clang-19 clang-format-19 clang-tidy-19 shellcheck
  sources bench examples include src tests | xargs clang-format-19 --dry-run --Werror
  shellcheck --external-sources scripts/{bench,demo,generate,lib.sh,test,tidy} scripts/stages/*.sh tests/*.sh .ci/run
  install_java
  maven --quiet --non-recursive spotless:check
  scripts/tidy
  python_env scripts/linters.yml build/linters
  build/linters/bin/ruff check bench tests/python
  build/linters/bin/ruff format --check bench tests/python
  build/linters/bin/mypy --config-file bench/pyproject.toml bench/tadpole_bench tests/python
}
