# In the oldest standards that the headers promise.
add_executable(released_c released.c)
add_executable(released_cpp released.cpp)
set_target_properties(released_c released_cpp PROPERTIES C_STANDARD 99 CXX_STANDARD 17)
target_link_libraries(released_c PRIVATE nltp::nltp)
target_link_libraries(released_cpp PRIVATE nltp::nltp)
