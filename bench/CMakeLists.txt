find_package(benchmark CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(tadpole_floor MODULE floor.cpp)
target_link_libraries(tadpole_floor PRIVATE OpenMP::OpenMP_CXX)
set_target_properties(tadpole_floor PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(tadpole_overhead overhead.cpp)
target_link_libraries(tadpole_overhead PRIVATE tadpole::tadpole benchmark::benchmark)
if(TADPOLE_CUDA)
  target_sources(tadpole_overhead PRIVATE bare_launch.cu)
endif()

set(TADPOLE_TORCH_DIR "" CACHE PATH "The folder of Python's torch package, to time libtorch's calls")
if(TADPOLE_TORCH_DIR)
  # conda keeps the libraries and headers in its own prefix, and links to the libraries from the package.
  file(REAL_PATH ${TADPOLE_TORCH_DIR}/lib/libc10.so c10)
  cmake_path(GET c10 PARENT_PATH libraries)
  add_executable(libtorch_overhead libtorch_overhead.cpp)
  target_include_directories(libtorch_overhead SYSTEM PRIVATE ${libraries}/../include)
  target_link_libraries(libtorch_overhead PRIVATE benchmark::benchmark ${libraries}/libtorch_cpu.so ${c10})
  target_link_options(libtorch_overhead PRIVATE LINKER:--allow-shlib-undefined)
endif()

add_executable(tadpole_threads threads.cpp)
target_link_libraries(tadpole_threads PRIVATE tadpole::tadpole OpenMP::OpenMP_CXX)
