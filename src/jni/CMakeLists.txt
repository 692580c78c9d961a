# FindJNI finds nothing without JAVA_HOME, and wants AWT, which a headless JDK lacks.
find_program(JAVAC javac HINTS ${JAVA_HOME} ENV JAVA_HOME PATH_SUFFIXES bin REQUIRED)
file(REAL_PATH ${JAVAC} javac)
cmake_path(GET javac PARENT_PATH jdk_bin)

# One file holds the engine and its C++ runtime, so that the jar needs neither on the user's machine.
add_library(tadpole_jni MODULE
  arrays.cpp call_list.cpp calls.cpp chains.cpp foreign.cpp machine.cpp serial_form.cpp support.cpp)
target_include_directories(tadpole_jni SYSTEM PRIVATE ${jdk_bin}/../include ${jdk_bin}/../include/linux)
target_link_libraries(tadpole_jni PRIVATE tadpole_engine)
target_link_options(tadpole_jni PRIVATE
  -static-libstdc++ -s LINKER:--gc-sections LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The jar carries libgomp under its own soname, beside our library: whichever copy a process loads first then serves
# everyone. Two OpenMP runtimes would spin against each other.
set(jar_root ${PROJECT_BINARY_DIR}/jar)
set(jar_folder ${jar_root}/tadpole/native/${CMAKE_SYSTEM_PROCESSOR})
set_target_properties(tadpole_jni PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${jar_folder} BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
if(NOT OpenMP_gomp_LIBRARY)
  message(FATAL_ERROR "The JNI library is built with GCC, since the jar carries GNU's OpenMP runtime.")
endif()
file(REAL_PATH ${OpenMP_gomp_LIBRARY} gomp)
configure_file(${gomp} ${jar_folder}/libgomp.so.1 COPYONLY)

configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${jar_root}/META-INF/LICENSE COPYONLY)
file(GLOB notices ${PROJECT_SOURCE_DIR}/licenses/*)
if(NOT TADPOLE_CUDA)
  list(FILTER notices EXCLUDE REGEX "/cuda[^/]*$")
endif()
file(COPY ${notices} DESTINATION ${jar_root}/META-INF/licenses)
