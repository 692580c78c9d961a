# The stage of scripts/test that runs tadpole under ND4J and DL4J, and on Spark. Maven downloads about 400 MB for it.
# shellcheck shell=bash disable=SC2154

stage_integrations() {
  install_packages "${build_packages[@]}"
  install_java
  # The tests of the module tadpole belong to the stage java. The others run on the packaged jars.
  local tests=(-Pintegrations -Dsurefire.failIfNoSpecifiedTests=false) java own
  maven package "${tests[@]}" -Dtest='tadpole/comparison/*Test,tadpole/spark/*Test'
  # On each other JDK, the tests that start ND4J, DL4J and Spark.
  own=$(realpath "$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java")")
  for java in $(realpath /usr/lib/jvm/*/bin/java 2>/dev/null | sort --unique); do
    [[ $java != "$own" ]] || continue
    "$java" --enable-native-access=ALL-UNNAMED --version >/dev/null 2>&1 || continue # older than 17
    maven package "${tests[@]}" -Djvm="$java" -Dtest='EverydayCallsTest,ConversionTest,TrainingTest#theDigits*,KMeansTest'
  done
}
