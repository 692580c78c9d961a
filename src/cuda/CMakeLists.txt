find_package(CUDAToolkit REQUIRED)

# The runtime is static, so that the library loads on a machine without a driver.
target_sources(tadpole_objects PRIVATE
  fused_commands.cpp fused_plan.cpp map_plan.cpp map_tiles.cpp memory.cpp plane_plan.cpp reduce_plan.cpp runtime.cpp
  tad_tiles.cpp tiling.cpp running_sum.cu)
target_link_libraries(tadpole_objects PRIVATE CUDA::cudart_static)
target_link_libraries(tadpole_engine INTERFACE CUDA::cudart_static)

set(flags -fmad=false --expt-relaxed-constexpr "$<$<BOOL:${TADPOLE_WERROR}>:--Werror=all-warnings>")
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.4)
  list(APPEND flags --jump-table-density=0) # without jump tables, a switch over the ops is a chain of comparisons
endif()
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
  list(APPEND flags --compress-mode=size)
endif()
target_compile_options(tadpole_settings INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")

# One object per compute type, so that they build in parallel. Narrow integers are reduced as INT32.
function(tadpole_add_kernels name type)
  add_library(tadpole_cuda_${name} OBJECT ${ARGN})
  target_compile_definitions(tadpole_cuda_${name} PRIVATE TADPOLE_TYPE=${type})
  target_link_libraries(tadpole_cuda_${name} PRIVATE tadpole_settings)
  target_sources(tadpole_engine INTERFACE $<TARGET_OBJECTS:tadpole_cuda_${name}>)
endfunction()

foreach(type double float int64_t uint64_t int32_t uint32_t)
  tadpole_add_kernels(${type} ${type} fused_kernels.cu map_kernels.cu plane_kernels.cu reduce_kernels.cu tad_map_kernels.cu)
endforeach()
foreach(type int16_t uint16_t int8_t uint8_t)
  tadpole_add_kernels(${type} ${type} fused_kernels.cu map_kernels.cu)
endforeach()
