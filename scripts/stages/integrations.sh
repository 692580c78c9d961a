# The stage of scripts/test that runs tadpole under ND4J and DL4J, and on Spark. Maven downloads about 400 MB for it.
# shellcheck shell=bash disable=SC2154

stage_integrations() {
  install_packages "${build_packages[@]}"
  install_java
  # The Javadoc and the tests of the module tadpole belong to the stage java. The others run on the packaged jars.
  maven package -Pintegrations -Dmaven.javadoc.skip -Dsurefire.failIfNoSpecifiedTests=false \
    -Dtest='tadpole/comparison/*Test,tadpole/spark/*Test'
}
