# A user's project in one language: -DLANGUAGE=C|CXX|Fortran -DSOURCE=FILE. It takes tadpole from an installation, or
# with -DREPOSITORY=URL -DREVISION=NAME from git.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES ${LANGUAGE})

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(tadpole GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${REVISION})
  FetchContent_MakeAvailable(tadpole)
else()
  find_package(tadpole 0.1 REQUIRED)
endif()

add_executable(program ${SOURCE})
if(LANGUAGE STREQUAL Fortran)
  target_link_libraries(program PRIVATE tadpole::fortran)
else()
  target_link_libraries(program PRIVATE tadpole::tadpole)
endif()
