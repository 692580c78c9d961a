# The stages of scripts/test that run under a sanitizer.
# shellcheck shell=bash disable=SC2154

# A sanitizer brings its own malloc, cannot live under a cap on address space, and does not follow a change of stack.
unsanitizable='OutOfMemory.*:SmallStack.*:*LeavesNoScratch:*LeaveMemoryFlat'

# Only the library is built again. The programs of build/test then run on it, without their slowest cases.
stage_asan() {
  build_tests
  build_target tadpole asan
  local corpus slow='*Accuracy*:*Matrix*:*Large*:*Long*:*Law*:Soak.*:Streams.*'
  local run=(env LD_PRELOAD="$(g++ -print-file-name=libasan.so) $PWD/build/asan/libtadpole.so" OMP_WAIT_POLICY=passive
    ASAN_OPTIONS=allocator_may_return_null=1)
  "${run[@]}" build/test/tests/tadpole_tests --gtest_brief=1 \
    --gtest_filter="-*/baseline*:*/avx512*:*/cuda*:$unsanitizable:$slow"
  for corpus in tests/data/fuzz/*.hex; do
    "${run[@]}" "build/test/tests/fuzz/$(basename "$corpus" .hex)_fuzzer" "$corpus" >/dev/null
  done
}

# Every case, with the tests and the C++ interface instrumented too.
stage_asan_all() {
  install_packages "${test_packages[@]}"
  build_target tadpole_tests asan
  ASAN_OPTIONS=allocator_may_return_null=1:quarantine_size_mb=0 build/asan/tests/tadpole_tests --gtest_brief=1 \
    --gtest_filter="-*/baseline*:*/avx512*:$unsanitizable"
}

# Archer tells ThreadSanitizer how libomp synchronises.
stage_tsan() {
  install_packages "${test_packages[@]}" clang-19 libclang-rt-19-dev
  build_target tadpole_tests tsan
  OMP_TOOL_LIBRARIES=$(clang-19 -print-file-name=libarcher.so) OMP_WAIT_POLICY=passive \
    TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1 build/tsan/tests/tadpole_tests --gtest_brief=1 \
    --gtest_filter="Guest.*:Threads.*Mixed*:Threads.Many*:Soak.*:*ThreadCount*/avx2*:*Property*/avx2*-$unsanitizable"
}
