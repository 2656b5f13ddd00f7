find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(nltp_cpp NO_EXTRAS module.cpp)
target_link_libraries(nltp_cpp PRIVATE nltp::nltp)

# The benchmark times this one, so it is optimised whatever the build type.
add_executable(workload workload.cpp)
target_link_libraries(workload PRIVATE nltp::nltp)
target_compile_options(workload PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>)
