cmake_minimum_required(VERSION 3.21)
project(nltp_examples LANGUAGES C CXX)

if(NOT TARGET nltp::nltp)
  find_package(nltp 0.1 REQUIRED)
endif()

add_executable(analyze analyze.cpp)
target_link_libraries(analyze PRIVATE nltp::nltp)

add_executable(analyze_c analyze.c)
target_link_libraries(analyze_c PRIVATE nltp::nltp)

add_executable(tour tour.cpp)
target_link_libraries(tour PRIVATE nltp::nltp)
