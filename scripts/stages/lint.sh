# The stage of scripts/test that runs the linters.
# shellcheck shell=bash disable=SC2154

sources() { find "$@" -type f \( -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh' \); }

# Debian has no ruff. It comes from conda-forge, or on a machine without conda from PyPI, in the same version.
install_python_linters() {
  if command -v micromamba mamba conda >/dev/null; then
    conda_env scripts/linters.yml build/linters
  else
    install_packages python3-venv
    python3 -m venv build/linters
    sed -n 's/^  - \(.*\)=/\1==/p' scripts/linters.yml | xargs build/linters/bin/pip install --quiet
  fi
}

stage_lint() {
  install_packages "${test_packages[@]}" clang-19 clang-format-19 clang-tidy-19 shellcheck
  sources bench examples include src tests | xargs clang-format-19 --dry-run --Werror
  shellcheck --external-sources scripts/{bench,demo,generate,lib.sh,test,tidy} scripts/stages/*.sh .ci/run
  install_java
  maven --quiet --non-recursive spotless:check
  scripts/tidy
  install_python_linters
  (cd bench && ../build/linters/bin/ruff check && ../build/linters/bin/ruff format --check && ../build/linters/bin/mypy tadpole_bench)
}
