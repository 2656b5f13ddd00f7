# The shim, built ahead for NLTP_SHIM: cmake -S core/torch -B build/shim -DLIBTORCH=FOLDER && cmake --build build/shim
cmake_minimum_required(VERSION 4.4)
project(nltp_shim LANGUAGES CXX)

set(LIBTORCH "$ENV{LIBTORCH}" CACHE PATH "The folder that holds libtorch's include and lib folders")

# find_package(Torch) would demand a CUDA toolkit for the CUDA wheel.
find_library(C10 c10 PATHS "${LIBTORCH}/lib" NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_library(TORCH_CPU torch_cpu PATHS "${LIBTORCH}/lib" NO_DEFAULT_PATH NO_CACHE REQUIRED)

add_library(nltp_shim SHARED shim.cpp)
target_compile_features(nltp_shim PRIVATE cxx_std_23)
target_include_directories(nltp_shim SYSTEM PRIVATE "${LIBTORCH}/include")
target_link_libraries(nltp_shim PRIVATE "${C10}" "${TORCH_CPU}")
target_compile_options(nltp_shim PRIVATE "$<$<CXX_COMPILER_ID:MSVC>:/utf-8;/bigobj>")
# The core opens libtorch by its absolute path first, so the shim needs no search path of its own.
set_target_properties(nltp_shim PROPERTIES CXX_VISIBILITY_PRESET hidden CXX_SCAN_FOR_MODULES OFF SKIP_BUILD_RPATH ON)
