# What cmake --install and CPack deliver: the library, its headers, and what CMake and pkg-config need to find them.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# An installation finds Boost on the user's machine, not where this one has it.
foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
  get_target_property(folders tadpole ${property})
  set_target_properties(tadpole PROPERTIES ${property} "$<BUILD_INTERFACE:${folders}>")
endforeach()

install(TARGETS tadpole EXPORT tadpole INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tadpole)
install(FILES ${PROJECT_BINARY_DIR}/tadpole.f90 DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tadpole)
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples licenses TYPE DOC PATTERN .clang-tidy EXCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tadpole)
install(EXPORT tadpole NAMESPACE tadpole:: FILE tadpole-targets.cmake DESTINATION ${package_folder})
configure_package_config_file(cmake/tadpole-config.cmake.in tadpole-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(tadpole-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tadpole-config.cmake ${PROJECT_BINARY_DIR}/tadpole-config-version.cmake
  cmake/tadpole-fortran.cmake DESTINATION ${package_folder})

# Relative to the file itself, so that an unpacked .tar.gz works wherever it lies.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
  OUTPUT_VARIABLE include_from_lib)
configure_file(cmake/tadpole.pc.in tadpole.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tadpole.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_PACKAGE_FILE_NAME tadpole-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_CONTACT "The tadpole project" CACHE STRING "The maintainer that the .deb names")
  set(CPACK_PACKAGE_DESCRIPTION "The shared library, its C and C++ headers, and its Fortran module.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libboost-dev)
  include(CPack)
endif()
