# Defines nltp::nltp, which Cargo builds.

find_program(NLTP_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
if(NOT NLTP_CARGO)
  message(FATAL_ERROR "nltp needs Rust 1.100 or later (https://rustup.rs), but cargo is not on PATH.")
endif()

set(cargo_target "${PROJECT_SOURCE_DIR}/target")
if(DEFINED ENV{CARGO_TARGET_DIR})
  get_filename_component(cargo_target "$ENV{CARGO_TARGET_DIR}" ABSOLUTE BASE_DIR "${PROJECT_SOURCE_DIR}")
endif()
set(NLTP_CARGO_TARGET_DIR "${cargo_target}" CACHE PATH "Where Cargo builds")

set(library_name "${CMAKE_SHARED_LIBRARY_PREFIX}nltp${CMAKE_SHARED_LIBRARY_SUFFIX}")
if(WIN32)
  set(library_name nltp.dll)
  set(import_library_name nltp.dll.lib)
endif()
set(built_files ${library_name} ${import_library_name})
set(copied_files ${built_files})
list(TRANSFORM built_files PREPEND "${NLTP_CARGO_TARGET_DIR}/release/")
list(TRANSFORM copied_files PREPEND "${PROJECT_BINARY_DIR}/")

add_custom_target(nltp_cargo ALL
  COMMAND "${NLTP_CARGO}" build --release --locked --package nltp-c --target-dir "${NLTP_CARGO_TARGET_DIR}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${built_files} "${PROJECT_BINARY_DIR}"
  BYPRODUCTS ${copied_files}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

include("${CMAKE_CURRENT_LIST_DIR}/nltp-target.cmake")
nltp_define_target("${PROJECT_SOURCE_DIR}/cpp/include" "${PROJECT_BINARY_DIR}/${library_name}"
                   "${PROJECT_BINARY_DIR}/${import_library_name}" GLOBAL)
add_dependencies(nltp::nltp nltp_cargo)
# So that warnings in the headers are seen.
if(PROJECT_IS_TOP_LEVEL)
  set_target_properties(nltp::nltp PROPERTIES SYSTEM OFF)
endif()
