# The stage of scripts/test that holds the manual's examples to the programs that the other stages run.
# shellcheck shell=bash

stage_docs() {
  install_packages python3
  PYTHONPATH=tests/python python3 -m unittest test_docs
}
