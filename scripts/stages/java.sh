# The stage of scripts/test that checks the jar.
# shellcheck shell=bash

# What the jar promises: its size, and libraries that any Linux with glibc 2.34 has.
check_jar() {
  local needs
  (($(stat --format=%s "$1") < 6000000)) || fail "$1 is above 6 MB"
  needs=$(objdump --private-headers build/jar/jar/tadpole/native/*/*)
  ! grep 'NEEDED.*libstdc++' <<<"$needs" || fail "the jar needs libstdc++"
  # A newer glibc renames functions such as strtol, so only a jar built on Debian 12 or older can be released.
  if dpkg --compare-versions "$(getconf GNU_LIBC_VERSION | cut -d ' ' -f 2)" le 2.36; then
    ! grep -E 'GLIBC_2\.(3[5-9]|[4-9][0-9])' <<<"$needs" || fail "the jar needs a glibc newer than 2.34"
  fi
}

# A project outside the checkout, which has only the jar.
check_example_project() {
  local project
  project=$(mktemp --directory)
  cp -r java/example/. "$project"
  mvn --batch-mode --quiet --file "$project/pom.xml" compile exec:java | grep -F '[5.5, 8.0]'
  mvn --batch-mode --quiet --file "$project/pom.xml" exec:java -Dmain=Adam | grep -F '[ 300.0, -100.0,  200.0]'
  mvn --batch-mode --quiet --file "$project/pom.xml" exec:java -Dmain=Standardise | grep -F '[-1.0,  0.0,  1.0]'
  rm -r "$project"
}

# The profile cuda installs a jar under its classifier. The CPU library stands in for CUDA's, so the jar goes to a
# repository of its own and its build folder is removed.
check_cuda_profile() {
  local repository
  repository=$(mktemp --directory)
  maven --quiet --projects tadpole install -Pcuda -Dpreset=jar -DskipTests -DlocalRepositoryPath="$repository"
  rm -r java/tadpole/target/jar
  ls "$repository"/tadpole/tadpole/*/tadpole-*[0-9]{-cuda.jar,.pom}
  rm -r "$repository"
}

stage_java() {
  install_java
  build_tests
  build jar -DTADPOLE_WERROR=ON
  build/test/tests/matrix_dump build/matrix.jsonl
  maven install -Dtadpole.matrix=build/matrix.jsonl -DargLine=-Xcheck:jni | tee build/java.log
  ! grep -rE 'WARNING( in native method|: JNI)' build/java.log java/tadpole/target/surefire-reports || fail "-Xcheck:jni warns"
  check_jar java/tadpole/target/tadpole-*[0-9].jar
  check_example_project
  check_cuda_profile
  scripts/demo --java | grep -F '0,   0,  32, 366, 268,  40'
}
