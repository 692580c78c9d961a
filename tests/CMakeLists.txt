find_package(GTest CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_executable(tadpole_tests
  reference/binary.cpp reference/field.cpp reference/gamma.cpp reference/numbers.cpp reference/reductions.cpp
  reference/reference.cpp reference/unary.cpp
  support/backend.cpp support/oracle.cpp support/requests.cpp support/tensor.cpp
  matrix_test.cpp property_test.cpp)
target_include_directories(tadpole_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tadpole_tests PRIVATE tadpole::tadpole GTest::gtest_main nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
# The reference is slow in long double whatever the optimiser does, and quick to build without its help.
target_compile_options(tadpole_tests PRIVATE -O1)
