# The C library and its C++ header. Cargo builds the library; this file drives it and installs the result.
cmake_minimum_required(VERSION 3.21)

file(STRINGS "${CMAKE_CURRENT_SOURCE_DIR}/Cargo.toml" version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(nltp VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "Fast Chinese words, tags, entities, syntax, semantic graphs and semantic roles")

set(LIBTORCH "" CACHE PATH "The folder that holds libtorch's include and lib folders, if it is not to be searched for")
option(NLTP_EXAMPLES "Build the example programs" ${PROJECT_IS_TOP_LEVEL})
option(NLTP_TESTS "Build the tests, which need GoogleTest and pybind11" OFF)
option(NLTP_WERROR "Treat warnings as errors" OFF)

include(cpp/cmake/library.cmake)
include(cpp/cmake/install.cmake)

if(MSVC)
  add_compile_options(/W4 $<$<BOOL:${NLTP_WERROR}>:/WX>)
else()
  add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${NLTP_WERROR}>:-Werror>)
endif()
if(NLTP_EXAMPLES OR NLTP_TESTS)
  add_subdirectory(cpp/examples examples)
endif()
if(NLTP_TESTS)
  enable_testing()
  add_subdirectory(cpp/tests)
  add_subdirectory(tests/cpp)
  add_subdirectory(tests/released)
endif()
