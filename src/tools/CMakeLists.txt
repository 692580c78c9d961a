add_executable(tadpole_listings listings.cpp)
target_link_libraries(tadpole_listings PRIVATE tadpole::tadpole)
