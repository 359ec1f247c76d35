cmake_minimum_required(VERSION 3.21)
project(zti VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Write, verify and inspect C++ run-time type information")

include(GNUInstallDirs)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests, which need Check, C++ compilers and qemu" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release or RelWithDebInfo" FORCE)
  endif()
endif()
option(ZTI_INSTALL "Install zti" ${PROJECT_IS_TOP_LEVEL})
option(ZTI_WERROR "Treat compiler warnings as errors" OFF)

include(tools/cmake/ztiCompile.cmake)
include(tools/cmake/ztiHelpers.cmake)

# Inside a project that is cross-compiled, the helpers need a zti for the build machine. The
# library is built only if the target has what it needs.
if(CMAKE_CROSSCOMPILING AND NOT PROJECT_IS_TOP_LEVEL)
  include(tools/cmake/ztiHostTool.cmake)
  _zti_find_host_program()
  get_property(host_program GLOBAL PROPERTY ZTI_HOST_PROGRAM)
  if(NOT host_program)
    _zti_build_host_program("${PROJECT_SOURCE_DIR}")
  endif()
  find_library(LIBELF_LIBRARY elf)
  find_library(LIBIBERTY_LIBRARY NAMES libiberty_pic.a libiberty.a)
  if(LIBELF_LIBRARY AND LIBIBERTY_LIBRARY)
    add_subdirectory(src)
  endif()
  return()
endif()

add_subdirectory(src)
add_subdirectory(tools)
if(ZTI_INSTALL)
  include(tools/cmake/ztiInstall.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(abi-tests)
endif()
