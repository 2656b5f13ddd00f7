# The shim alone: cmake -S core/torch -B build/shim -DLIBTORCH=FOLDER && cmake --build build/shim
cmake_minimum_required(VERSION 3.21)
project(nltp_shim LANGUAGES CXX)

set(LIBTORCH "$ENV{LIBTORCH}" CACHE PATH "The folder that holds libtorch's include and lib folders")
option(NLTP_WERROR "Treat warnings as errors" OFF)

# find_package(Torch) would demand a CUDA toolkit for the CUDA wheel.
find_library(C10 c10 PATHS "${LIBTORCH}/lib" NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_library(TORCH_CPU torch_cpu PATHS "${LIBTORCH}/lib" NO_DEFAULT_PATH NO_CACHE REQUIRED)

add_library(nltp_shim SHARED shim.cpp)
target_compile_features(nltp_shim PRIVATE cxx_std_20)
target_include_directories(nltp_shim SYSTEM PRIVATE "${LIBTORCH}/include")
target_link_libraries(nltp_shim PRIVATE "${C10}" "${TORCH_CPU}")
# The core opens libtorch by its absolute path first, so the shim needs no search path of its own.
set_target_properties(nltp_shim PROPERTIES CXX_VISIBILITY_PRESET hidden SKIP_BUILD_RPATH ON
                                           COMPILE_WARNING_AS_ERROR ${NLTP_WERROR})
if(MSVC)
  target_compile_options(nltp_shim PRIVATE /utf-8 /bigobj)
else()
  target_compile_options(nltp_shim PRIVATE -Wall -Wextra)
endif()
install(TARGETS nltp_shim LIBRARY DESTINATION shim RUNTIME DESTINATION shim)
