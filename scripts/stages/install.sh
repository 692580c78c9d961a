# The stage of scripts/test that uses the library as it is shipped, from outside the checkout.
# shellcheck shell=bash

# expect_output TEXT COMMAND...
expect_output() {
  local output
  output=$("${@:2}")
  [[ $output == *"$1"* ]] || fail "${*:2} printed '$output', not '$1'"
}

# check_cmake_user FOLDER LANGUAGE SOURCE TEXT: a project in that language alone, against the package in FOLDER/prefix.
check_cmake_user() {
  local project=$1/${3##*/}.project
  cp -r tests/package "$project"
  cp "$3" "$project"
  cmake -S "$project" -B "$project/build" -G Ninja --no-warn-unused-cli -DCMAKE_PREFIX_PATH="$1/prefix" \
    -DLANGUAGE="$2" -DSOURCE="${3##*/}" -DCMAKE_Fortran_FLAGS="-O2 -std=f2018 -Wall -Werror" >/dev/null
  cmake --build "$project/build"
  (cd "$project" && expect_output "$4" build/program)
}

# check_pkg_config_user PREFIX
check_pkg_config_user() {
  local -x PKG_CONFIG_PATH LD_LIBRARY_PATH
  PKG_CONFIG_PATH=$(find "$1" -name pkgconfig)
  LD_LIBRARY_PATH=$(pkg-config --variable=libdir tadpole)
  local flags
  read -ra flags <<<"$(pkg-config --cflags --libs 'tadpole >= 0.1')"
  cc -std=c99 -Wall -Wpedantic -Werror examples/scale_and_mark.c "${flags[@]}" -o "$1/program"
  expect_output '0.5 1 4* 4* 0 4' "$1/program"
  expect_output '[libtadpole.so.0]' readelf --dynamic "$1/program"
}

stage_install() {
  install_packages dpkg-dev file gfortran pkg-config
  build_tests
  local folder
  folder=$(mktemp --directory)
  # Moved after it is installed, so that no absolute path in it goes unnoticed.
  cmake --install build/test --prefix "$folder/elsewhere" >/dev/null
  mv "$folder/elsewhere" "$folder/prefix"
  check_cmake_user "$folder" C examples/scale_and_mark.c '0.5 1 4* 4* 0 4'
  check_cmake_user "$folder" CXX examples/first_call.cpp '0 0 1 1 0 0'
  check_cmake_user "$folder" Fortran examples/field_ops.f90 '0 -400 -2000'
  check_cmake_user "$folder" Fortran tests/fortran_test.f90 'all right'

  cpack --config build/test/CPackConfig.cmake -B "$folder/packages"
  tar --extract --file "$folder"/packages/*.tar.gz --one-top-level="$folder/tar"
  check_pkg_config_user "$folder/tar"
  dpkg-deb --extract "$folder"/packages/*.deb "$folder/deb"
  check_pkg_config_user "$folder/deb/usr"
  expect_output libgomp1 dpkg-deb --field "$folder"/packages/*.deb Depends
  rm -r "$folder"
}
