# Each example is also a test, which looks for `expected` in what it prints. Data files are named from the project's
# root. The Fortran ones are built against the installed package, by "scripts/test install".
function(tadpole_add_example source expected)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE tadpole::tadpole)
  add_test(NAME example_${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

tadpole_add_example(demo.cpp "0 0 32 366 268 40.*GB/s")
tadpole_add_example(exchange.cpp "^11 16 ")
tadpole_add_example(first_call.cpp "0 0 1 1 0 0")
tadpole_add_example(nearest_mean.cpp "1626 of 1797")
tadpole_add_example(normalise_images.cpp "^1 -1 -1 3 1 0 ")
tadpole_add_example(own_pointers.c "^1200")
tadpole_add_example(scale_and_mark.c "^0.5 1 4[*] 4[*] 0 4 ")
tadpole_add_example(topology_step.c "^3 200")
