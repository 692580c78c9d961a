add_executable(tadpole_listings listings.cpp)
target_link_libraries(tadpole_listings PRIVATE tadpole::tadpole)
add_test(NAME listings_are_current COMMAND tadpole_listings ${PROJECT_SOURCE_DIR} --check)
