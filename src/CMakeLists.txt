find_package(Boost 1.74 CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(tadpole_settings INTERFACE)
target_include_directories(tadpole_settings INTERFACE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(tadpole_settings SYSTEM INTERFACE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(tadpole_settings INTERFACE Boost::headers OpenMP::OpenMP_CXX)
target_compile_definitions(tadpole_settings INTERFACE R123_USE_SSE=0 R123_USE_AES_NI=0)
# No contraction, so that only an op that asks for FMA gets it. No errno and no traps, so that selects vectorise.
target_compile_options(tadpole_settings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-trapping-math;-fno-strict-aliasing>"
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-bitwise-instead-of-logical>")
# A project that adds this one may name no build type.
target_compile_options(tadpole_settings INTERFACE $<$<CONFIG:>:-O3>)

add_library(tadpole_objects OBJECT
  core/array.cpp core/call.cpp core/conditions.cpp core/device.cpp core/exec.cpp core/layout.cpp core/machine.cpp
  core/maps.cpp core/overlap.cpp core/params.cpp core/random.cpp core/reductions.cpp core/registry.cpp core/status.cpp
  core/stack.cpp core/types.cpp core/field.cpp core/npy.cpp core/npy_header.cpp core/output_file.cpp
  core/chain/chain.cpp core/chain/entry_points.cpp core/chain/fusion.cpp core/chain/nodes.cpp core/chain/pairing.cpp
  core/chain/run.cpp
  core/chain/schedule.cpp cpu/fused_loop.cpp cpu/stages.cpp
  cpu/batch.cpp cpu/dense_loop.cpp cpu/isa_choice.cpp cpu/map_loop.cpp cpu/marks.cpp cpu/memory.cpp cpu/panels.cpp cpu/reduce_loop.cpp cpu/run.cpp
  cpu/host_team.cpp cpu/thread_start.cpp cpu/threads.cpp cpu/workers.cpp cpu/workspace.cpp)
target_link_libraries(tadpole_objects PRIVATE tadpole_settings)

# The whole engine, for each shared library that holds it.
add_library(tadpole_engine INTERFACE)
target_sources(tadpole_engine INTERFACE $<TARGET_OBJECTS:tadpole_objects>)
target_link_libraries(tadpole_engine INTERFACE tadpole_settings)
# nodelete: OpenMP's threads outlive a dlclose, and would run code that is gone.
target_link_options(tadpole_engine INTERFACE LINKER:-z,nodelete LINKER:--no-undefined)
# A small call spends its time in many short functions of these files.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(tadpole_objects PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-flto;-fno-semantic-interposition>")
  target_link_options(tadpole_engine INTERFACE -flto=auto -Wno-stringop-overflow)
endif()

add_library(tadpole SHARED)
add_library(tadpole::tadpole ALIAS tadpole)
target_link_libraries(tadpole PRIVATE tadpole_engine)
target_link_options(tadpole PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(tadpole PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})

# Users include <tadpole/tadpole.h>, from the build tree as from an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include/tadpole SYMBOLIC)
target_include_directories(tadpole SYSTEM INTERFACE ${Boost_INCLUDE_DIRS})
# CMake cannot resolve a C++ feature for the targets of a parent project that has only C or Fortran.
get_directory_property(root_has_cxx DIRECTORY ${CMAKE_SOURCE_DIR} DEFINITION CMAKE_CXX_COMPILER_LOADED)
if(root_has_cxx)
  target_compile_features(tadpole INTERFACE cxx_std_20)
endif()
target_include_directories(tadpole INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

# An inline function of the standard library may be compiled for several ISAs, and the linker keeps the first copy. So
# these go in as archives, which come after the objects above, from the oldest ISA to the newest.
function(tadpole_add_isa isa)
  add_library(tadpole_${isa} STATIC
    cpu/isa/reduce_kernels.cpp cpu/isa/binary_kernels.cpp cpu/isa/unary_kernels.cpp cpu/isa/special_kernels.cpp
    cpu/isa/converters.cpp cpu/isa/generators.cpp cpu/isa/half_kernels.cpp cpu/isa/isa.cpp cpu/isa/movers.cpp)
  target_compile_definitions(tadpole_${isa} PRIVATE TADPOLE_ISA=${isa})
  # GCC would turn short copy loops into calls, and split a select into branches that it cannot vectorise.
  target_compile_options(tadpole_${isa} PRIVATE ${ARGN} -Wno-psabi
    "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns;-fno-thread-jumps;-fno-tree-pre>"
    "$<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>")
  target_link_libraries(tadpole_${isa} PRIVATE tadpole_settings)
  target_link_libraries(tadpole_engine INTERFACE tadpole_${isa})
endfunction()

tadpole_add_isa(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # GCC 12 may spill a pair of floats to an MMX register, and so ruin the caller's long doubles.
  target_compile_options(tadpole_settings INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-mno-mmx>)
  set(avx2 -mavx2 -mfma -mf16c -mtune=skylake)
  tadpole_add_isa(avx2 ${avx2})
  tadpole_add_isa(avx512 ${avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
endif()

# A loop of one load, one operation and one store is otherwise bound by its own branch. Scheduling before register
# allocation is what lets the chains of a long op take turns.
set_source_files_properties(cpu/isa/binary_kernels.cpp cpu/isa/unary_kernels.cpp cpu/isa/special_kernels.cpp
  cpu/isa/converters.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-funroll-loops;--param=max-unroll-times=4;--param=max-unrolled-insns=64;-fschedule-insns;-fsched-pressure>")
# Copies of their outer loops would double the build time, and gain nothing.
set_source_files_properties(cpu/isa/reduce_kernels.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fno-unswitch-loops;-fno-split-loops;-fno-version-loops-for-strides>")

if(TADPOLE_CUDA)
  add_subdirectory(cuda)
else()
  target_sources(tadpole_objects PRIVATE cuda/absent.cpp)
endif()
if(TADPOLE_JNI)
  add_subdirectory(jni)
endif()
