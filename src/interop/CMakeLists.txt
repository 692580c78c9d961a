target_sources(tadpole_objects PRIVATE dlpack.cpp)

# The Fortran module takes its constants from the enums of the C headers.
set(fortran_constants)
foreach(header tadpole.h op_numbers.h)
  set(path ${PROJECT_SOURCE_DIR}/include/${header})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(REGEX MATCHALL "TADPOLE_[A-Za-z0-9_]+ = -?[0-9]+" enumerators "${text}")
  list(APPEND fortran_constants ${enumerators})
endforeach()
list(TRANSFORM fortran_constants PREPEND "  integer(c_int32_t), parameter :: ")
list(JOIN fortran_constants "\n" fortran_constants)
configure_file(tadpole.f90.in ${PROJECT_BINARY_DIR}/tadpole.f90 @ONLY)

include(${PROJECT_SOURCE_DIR}/cmake/tadpole-fortran.cmake)
tadpole_add_fortran_module(${PROJECT_BINARY_DIR}/tadpole.f90)
