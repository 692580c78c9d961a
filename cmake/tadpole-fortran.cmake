# Defines tadpole::fortran in a project that has enabled Fortran. A .mod file serves only the compiler that wrote it, so
# each project compiles the module itself.
function(tadpole_add_fortran_module source)
  if(NOT CMAKE_Fortran_COMPILER_LOADED OR TARGET tadpole_fortran)
    return()
  endif()
  set(modules "${CMAKE_CURRENT_BINARY_DIR}/tadpole-modules")
  add_library(tadpole_fortran STATIC EXCLUDE_FROM_ALL "${source}")
  add_library(tadpole::fortran ALIAS tadpole_fortran)
  set_target_properties(tadpole_fortran PROPERTIES Fortran_MODULE_DIRECTORY "${modules}" POSITION_INDEPENDENT_CODE ON)
  target_include_directories(tadpole_fortran INTERFACE "${modules}")
  target_link_libraries(tadpole_fortran PUBLIC tadpole::tadpole)
endfunction()
