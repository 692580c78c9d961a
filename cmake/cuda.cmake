# Decides whether the CUDA backend is built, and for which GPUs.
include(CheckLanguage)

set(oldest_cuda 12.2) # the first with bfloat16 on sm_75
set(oldest_gpu 75)

if(NOT DEFINED TADPOLE_CUDA OR TADPOLE_CUDA)
  check_language(CUDA)
endif()
set(cuda_version "none")
if(CMAKE_CUDA_COMPILER)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE banner)
  string(REGEX REPLACE ".*release ([0-9.]+).*" "\\1" cuda_version "${banner}")
endif()
if(cuda_version VERSION_GREATER_EQUAL oldest_cuda)
  set(has_cuda ON)
elseif(TADPOLE_CUDA)
  message(FATAL_ERROR "TADPOLE_CUDA needs a working nvcc ${oldest_cuda} or later, and found ${cuda_version}.")
elseif(CMAKE_CUDA_COMPILER AND NOT DEFINED TADPOLE_CUDA)
  message(WARNING "Building without CUDA, which needs nvcc ${oldest_cuda} or later. This one is ${cuda_version}.")
endif()

option(TADPOLE_CUDA "Build the CUDA backend" ${has_cuda})
set(TADPOLE_GPUS "" CACHE STRING
  "The compute capabilities to build for, such as 80;90, unless CUDAARCHS names some. By default, this machine's.")
if(NOT TADPOLE_CUDA)
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(gpus ${TADPOLE_GPUS})
  if(NOT gpus)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE listing ERROR_QUIET)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" gpus "${listing}")
    list(TRANSFORM gpus REPLACE "[.\n]" "")
  endif()
  # Machine code for each GPU that this nvcc knows, and PTX for the newest of them, which the driver can assemble for
  # any later one. With no such GPU, that is PTX alone, for all.
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  list(REMOVE_DUPLICATES gpus)
  list(SORT gpus COMPARE NATURAL)
  set(newest ${oldest_gpu})
  foreach(gpu IN LISTS gpus)
    if(gpu GREATER_EQUAL oldest_gpu AND known MATCHES "sm_${gpu}\n")
      list(APPEND CMAKE_CUDA_ARCHITECTURES ${gpu}-real)
      set(newest ${gpu})
    endif()
  endforeach()
  list(APPEND CMAKE_CUDA_ARCHITECTURES ${newest}-virtual)
endif()

enable_language(CUDA)
message(STATUS "tadpole: CUDA architectures ${CMAKE_CUDA_ARCHITECTURES}")
# CMake 3.25 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
