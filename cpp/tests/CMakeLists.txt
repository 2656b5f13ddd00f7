find_package(GTest REQUIRED)

add_executable(nltp_tests c_test.cpp cpp_test.cpp)
target_link_libraries(nltp_tests PRIVATE nltp::nltp GTest::gtest_main)
# One process for all of them, since opening libtorch takes longer than any.
add_test(NAME nltp_tests COMMAND nltp_tests)
