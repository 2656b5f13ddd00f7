# The shim alone: cmake -S core/torch -B build/shim -DLIBTORCH=FOLDER && cmake --build build/shim
cmake_minimum_required(VERSION 3.21)
project(nltp_shim LANGUAGES CXX)

set(LIBTORCH "$ENV{LIBTORCH}" CACHE PATH "The folder that holds libtorch's include and lib folders")
option(NLTP_WERROR "Treat warnings as errors" OFF)

# find_package(Torch) would demand a CUDA toolkit for the CUDA wheel.
find_library(C10 c10 PATHS "${LIBTORCH}/lib" NO_DEFAULT_PATH NO_CACHE REQUIRED)
find_library(TORCH_CPU torch_cpu PATHS "${LIBTORCH}/lib" NO_DEFAULT_PATH NO_CACHE REQUIRED)

function(configure target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} SYSTEM PRIVATE "${LIBTORCH}/include")
  # The core opens libtorch by its absolute path first, so the shim needs no search path of its own.
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
                                             SKIP_BUILD_RPATH ON COMPILE_WARNING_AS_ERROR ${NLTP_WERROR})
  if(MSVC)
    target_compile_options(${target} PRIVATE /utf-8 /bigobj)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra)
  endif()
endfunction()

add_library(nltp_shim SHARED shim.cpp)
configure(nltp_shim)
target_link_libraries(nltp_shim PRIVATE "${C10}" "${TORCH_CPU}")

# Only these builds of libtorch export FBGEMM. Elsewhere a script runs its own forms of the kernels.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64"
   AND EXISTS "${LIBTORCH}/include/fbgemm/Fbgemm.h")
  target_sources(nltp_shim PRIVATE kernels/kernels.cpp)
  target_compile_definitions(nltp_shim PRIVATE NLTP_KERNELS)
  set(AVX2_FLAGS -mavx2 -mfma -mf16c)
  set(AVX512_FLAGS -mavx512f -mavx512bw -mavx512vl -mavx512dq -mfma -mf16c)
  foreach(capability AVX2 AVX512)
    add_library(loops_${capability} OBJECT kernels/loops.cpp)
    configure(loops_${capability})
    target_compile_definitions(loops_${capability} PRIVATE CPU_CAPABILITY=${capability} CPU_CAPABILITY_${capability})
    target_compile_options(loops_${capability} PRIVATE ${${capability}_FLAGS} -fno-math-errno)
    target_link_libraries(nltp_shim PRIVATE loops_${capability})
  endforeach()
endif()
install(TARGETS nltp_shim LIBRARY DESTINATION shim RUNTIME DESTINATION shim)
