# Builds the library with cargo, and installs it with its header and the files for CMake and pkg-config.
cmake_minimum_required(VERSION 3.20)
project(hullsmith VERSION 0.2.0 LANGUAGES C)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

find_program(CARGO cargo REQUIRED)
set(CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
# MinGW cannot link the static library of Rust's usual target for Windows.
if(MINGW)
  set(usual_target x86_64-pc-windows-gnu)
endif()
set(CARGO_BUILD_TARGET "${usual_target}" CACHE STRING "Rust's target, if it is not cargo's default")
set(built "${CARGO_TARGET_DIR}/release")
if(CARGO_BUILD_TARGET)
  set(target_flags --target "${CARGO_BUILD_TARGET}")
  set(built "${CARGO_TARGET_DIR}/${CARGO_BUILD_TARGET}/release")
endif()

# The names that cargo gives. Unlike CMake, it puts no "lib" before the name of a DLL for MinGW.
set(shared_name "${CMAKE_SHARED_LIBRARY_PREFIX}hullsmith${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(static_name "${CMAKE_STATIC_LIBRARY_PREFIX}hullsmith${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(MINGW)
  set(shared_name hullsmith.dll)
  set(import_name libhullsmith.dll.a)
elseif(WIN32)
  set(import_name hullsmith.dll.lib)
endif()

# What Rust's standard library needs in a static link, and the name by which programs find the shared library.
if(WIN32)
  set(system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
  set(shared_folder "${CMAKE_INSTALL_BINDIR}")
  install(FILES "${built}/${import_name}" TYPE LIB)
elseif(APPLE)
  set(system_libraries m)
  set(shared_folder "${CMAKE_INSTALL_LIBDIR}")
  set(naming "-Clink-arg=-Wl,-install_name,@rpath/${shared_name}")
else()
  set(system_libraries pthread dl m)
  set(shared_folder "${CMAKE_INSTALL_LIBDIR}")
  set(naming "-Clink-arg=-Wl,-soname,${shared_name}")
endif()

add_custom_target(libraries ALL
  COMMAND "${CARGO}" rustc --lib --release --locked ${target_flags} --target-dir "${CARGO_TARGET_DIR}" -- ${naming}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" USES_TERMINAL VERBATIM)

list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
file(RELATIVE_PATH to_prefix "/${CMAKE_INSTALL_LIBDIR}/pkgconfig" /)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/hullsmith")
configure_file(cmake/hullsmith.pc.in hullsmith.pc @ONLY)
configure_package_config_file(cmake/hullsmith-config.cmake.in hullsmith-config.cmake
  INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_folder)
write_basic_package_version_file(hullsmith-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(FILES include/hullsmith.h TYPE INCLUDE)
install(FILES "${built}/${static_name}" TYPE LIB)
install(PROGRAMS "${built}/${shared_name}" DESTINATION "${shared_folder}")
install(FILES "${PROJECT_BINARY_DIR}/hullsmith.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES "${PROJECT_BINARY_DIR}/hullsmith-config.cmake" "${PROJECT_BINARY_DIR}/hullsmith-config-version.cmake"
  DESTINATION "${package_folder}")
