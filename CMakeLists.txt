# The C library and its C++ header. Cargo builds the library; this file drives it and installs the result.
cmake_minimum_required(VERSION 4.4)

file(STRINGS "${CMAKE_CURRENT_SOURCE_DIR}/Cargo.toml" version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(nltp VERSION ${version} LANGUAGES C
        DESCRIPTION "Fast Chinese words, tags, entities, syntax, semantic graphs and semantic roles")

option(NLTP_EXAMPLES "Build the example programs" ${PROJECT_IS_TOP_LEVEL})
option(NLTP_TESTS "Build the tests, which need GoogleTest and pybind11" OFF)
option(NLTP_WERROR "Treat warnings as errors" OFF)

# The library needs no C++ compiler. The C++ examples and the tests do.
if(NLTP_EXAMPLES OR NLTP_TESTS)
  include(CheckLanguage)
  check_language(CXX)
  if(CMAKE_CXX_COMPILER OR NLTP_TESTS)
    enable_language(CXX)
  endif()
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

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
