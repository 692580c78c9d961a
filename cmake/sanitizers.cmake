# Instruments the build with TADPOLE_SANITIZERS. The kernels take most of the time to compile, so by default only one
# ISA's are instrumented. The others keep their flags, and ccache has them from any other build.
set(TADPOLE_SANITIZED_ISAS avx2 CACHE STRING "The ISAs whose kernels get the sanitizers")

list(TRANSFORM TADPOLE_SANITIZED_ISAS PREPEND tadpole_ OUTPUT_VARIABLE kernels)
foreach(target tadpole_objects ${kernels})
  # Warnings that rest on the optimiser misfire on instrumented code.
  target_compile_options(${target} PRIVATE
    -fsanitize=${TADPOLE_SANITIZERS} -fno-sanitize-recover=all -O1 -g1 -fno-omit-frame-pointer -fno-lto -w)
endforeach()
if(TADPOLE_FUZZERS)
  target_compile_options(tadpole_objects PRIVATE -fsanitize=fuzzer-no-link)
endif()

# Whatever links the library is instrumented too, and brings the sanitizers' runtime, which the library then lacks.
target_compile_options(tadpole INTERFACE -fsanitize=${TADPOLE_SANITIZERS} -fno-sanitize-recover=all -g1 -w)
target_link_options(tadpole PUBLIC -fsanitize=${TADPOLE_SANITIZERS})
get_target_property(options tadpole_engine INTERFACE_LINK_OPTIONS)
list(REMOVE_ITEM options LINKER:--no-undefined)
set_target_properties(tadpole_engine PROPERTIES INTERFACE_LINK_OPTIONS "${options}")
