find_package(Boost CONFIG REQUIRED)
find_package(GTest CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(tadpole_oracle STATIC
  reference/binary.cpp reference/field.cpp reference/gamma.cpp reference/numbers.cpp reference/reductions.cpp
  reference/reference.cpp reference/unary.cpp
  support/backend.cpp support/oracle.cpp support/requests.cpp support/tensor.cpp)
target_include_directories(tadpole_oracle PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tadpole_oracle PUBLIC tadpole::tadpole GTest::gmock nlohmann_json::nlohmann_json)
# The reference spends its time in long double whatever the optimiser does, and builds far quicker without it.
target_compile_options(tadpole_oracle PUBLIC -O1)

add_executable(matrix_dump matrix_dump.cpp)
target_link_libraries(matrix_dump PRIVATE tadpole_oracle)

add_executable(tadpole_tests
  accuracy_test.cpp cases_test.cpp chain_property_test.cpp chain_test.cpp dlpack_test.cpp edges_test.cpp errors_test.cpp
  guest_test.cpp helpers_test.cpp large_test.cpp libnd4j_test.cpp matrix_test.cpp ndarray_test.cpp npy_test.cpp
  numbers_test.cpp property_test.cpp random_test.cpp scarcity_test.cpp soak_test.cpp threads_test.cpp)
target_link_libraries(tadpole_tests PRIVATE tadpole_oracle GTest::gtest_main OpenMP::OpenMP_CXX)
if(TADPOLE_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_sources(tadpole_tests PRIVATE streams_test.cpp)
  target_link_libraries(tadpole_tests PRIVATE CUDA::cudart_static)

  # It takes only what it calls from these sources, so that its model needs only those functions of the CUDA runtime.
  set(runtime_sources core/machine.cpp core/status.cpp cpu/memory.cpp cuda/memory.cpp cuda/runtime.cpp)
  list(TRANSFORM runtime_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
  add_executable(cuda_runtime_tests cuda_runtime_test.cpp ${runtime_sources})
  target_include_directories(cuda_runtime_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_options(cuda_runtime_tests PRIVATE -O1 -ffunction-sections)
  target_link_options(cuda_runtime_tests PRIVATE LINKER:--gc-sections)
  target_link_libraries(cuda_runtime_tests PRIVATE tadpole_settings GTest::gmock GTest::gtest_main)
  add_test(NAME modelled_gpus COMMAND cuda_runtime_tests --gtest_brief=1)
endif()

# One CTest entry per backend, so that they run side by side. Data files are named from the project's root.
function(tadpole_add_gtest name filter)
  add_test(NAME ${name} COMMAND tadpole_tests --gtest_brief=1 --gtest_filter=${filter} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "PASSED  ] 0 tests.\n.  SKIPPED . [0-9]+ tests.\n$")
endfunction()
foreach(isa baseline avx2 avx512)
  tadpole_add_gtest(${isa} "*/${isa}*")
endforeach()
# With no cache, small arrays take the ways of those that stream from memory.
tadpole_add_gtest(streaming "*OverManyTiles/avx2")
set_tests_properties(streaming PROPERTIES ENVIRONMENT TADPOLE_CACHE_BYTES=0)
tadpole_add_gtest(cuda "*/cuda*:Streams.*")
tadpole_add_gtest(general "-*/baseline*:*/avx*:*/cuda*:Streams.*")

add_executable(host_runtime host_runtime.c)
target_include_directories(host_runtime PRIVATE $<TARGET_PROPERTY:tadpole,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(host_runtime PRIVATE ${CMAKE_DL_LIBS})
foreach(runtime libgomp.so.1 libomp.so.5)
  foreach(order first last forked)
    add_test(NAME host_loads_${runtime}_${order} COMMAND host_runtime $<TARGET_FILE:tadpole> ${runtime} ${order})
  endforeach()
endforeach()

add_test(NAME exports_only_its_interface
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.sh $<TARGET_FILE:tadpole> ${CMAKE_C_COMPILER}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_test(NAME listings_are_current COMMAND tadpole_listings ${PROJECT_SOURCE_DIR} --check)
