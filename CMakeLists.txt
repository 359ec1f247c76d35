cmake_minimum_required(VERSION 3.21)
project(zti VERSION 0.1.0 LANGUAGES C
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

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/tools/cmake")
include(ztiCompile)
include(ztiHelpers)

# A cross build of a parent project only needs a zti that runs on the build machine.
if(CMAKE_CROSSCOMPILING AND NOT PROJECT_IS_TOP_LEVEL)
  include(ztiHostTool)
  return()
endif()

add_subdirectory(src)
add_subdirectory(tools)
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(abi-tests)
endif()
