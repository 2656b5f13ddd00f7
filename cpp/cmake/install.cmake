# Installs the library, the headers, a CMake package and a pkg-config file. All of them can be moved afterwards.

if(PROJECT_IS_TOP_LEVEL)
  # Not lib64 or a multiarch folder, so that `libtorch` is found one folder up.
  set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where libraries are installed")
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/nltp")
set(library_folder "${CMAKE_INSTALL_LIBDIR}")
if(WIN32)
  set(library_folder "${CMAKE_INSTALL_BINDIR}")
  install(FILES "${PROJECT_BINARY_DIR}/${import_library_name}" DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()
install(PROGRAMS "${PROJECT_BINARY_DIR}/${library_name}" DESTINATION "${library_folder}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/cpp/include/" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DOCDIR}")

configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/nltp-config.cmake.in" package/nltp-config.cmake
                              INSTALL_DESTINATION "${package_folder}"
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR library_folder)
write_basic_package_version_file(package/nltp-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/nltp-config.cmake" "${CMAKE_CURRENT_LIST_DIR}/nltp-target.cmake"
              "${PROJECT_BINARY_DIR}/package/nltp-config-version.cmake"
        DESTINATION "${package_folder}")

file(RELATIVE_PATH relative_include_folder "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file("${CMAKE_CURRENT_LIST_DIR}/nltp.pc.in" package/nltp.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/nltp.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
