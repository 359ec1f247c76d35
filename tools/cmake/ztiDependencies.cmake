# The libraries that zti is built on. Sets:
#   ZTI_DEPENDENCY_INCLUDES   their headers
#   ZTI_DEPENDENCY_LIBRARIES  the files to link, and ZTI_DEPENDENCY_NAMES the same for -l
#   ZTI_DEMANGLER             libiberty's cp-demangle, as an object or as source
#   ZTI_MISSING               the Debian packages of what was not found
include(CMakeDependentOption)

# elfutils does not build on macOS, and Homebrew has no libiberty.
cmake_dependent_option(ZTI_ELF "Read and write ELF, through libelf" ON "NOT APPLE" OFF)
option(ZTI_FETCH_DEMANGLER "Build libiberty's demangler from the binutils release" ${APPLE})

# _zti_find(VARIABLE HEADER LIBRARY PACKAGE)
macro(_zti_find variable header library package)
  find_path(${variable}_INCLUDE_DIR ${header})
  find_library(${variable}_LIBRARY ${library})
  if(${variable}_INCLUDE_DIR AND ${variable}_LIBRARY)
    list(APPEND ZTI_DEPENDENCY_INCLUDES "${${variable}_INCLUDE_DIR}")
    list(APPEND ZTI_DEPENDENCY_LIBRARIES "${${variable}_LIBRARY}")
    list(APPEND ZTI_DEPENDENCY_NAMES ${library})
  else()
    list(APPEND ZTI_MISSING ${package})
  endif()
endmacro()

foreach(list DEPENDENCY_INCLUDES DEPENDENCY_LIBRARIES DEPENDENCY_NAMES MISSING)
  set(ZTI_${list})
endforeach()
if(ZTI_ELF)
  _zti_find(LIBELF gelf.h elf libelf-dev)
endif()
_zti_find(LIBJSON_C json-c/json_object.h json-c libjson-c-dev)
_zti_find(LIBYAML yaml.h yaml libyaml-dev)
if(APPLE)
  _zti_find(LIBICONV iconv.h iconv libiconv)
endif()

# Only the demangler is linked. Off glibc libiberty also has its own fnmatch and getopt, which
# would stand in for the C library's, and whose licence has no exception for linking.
if(ZTI_FETCH_DEMANGLER AND ZTI_MISSING)
  return()
elseif(ZTI_FETCH_DEMANGLER)
  include(FetchContent)
  FetchContent_Declare(binutils
    URL https://ftp.gnu.org/gnu/binutils/binutils-2.40.tar.xz
    URL_HASH SHA256=0f8a4c272d7f17f369ded10a4aca28b8e304828e95526da482b0ccc4dfc9d8e1)
  FetchContent_MakeAvailable(binutils)
  list(APPEND ZTI_DEPENDENCY_INCLUDES "${binutils_SOURCE_DIR}/include")
  set(ZTI_DEMANGLER "${binutils_SOURCE_DIR}/libiberty/cp-demangle.c")
  return()
endif()
find_path(LIBIBERTY_INCLUDE_DIR demangle.h PATH_SUFFIXES libiberty)
find_library(LIBIBERTY_LIBRARY NAMES libiberty_pic.a libiberty.a)
if(NOT (LIBIBERTY_INCLUDE_DIR AND LIBIBERTY_LIBRARY))
  list(APPEND ZTI_MISSING libiberty-dev)
  return()
endif()
list(APPEND ZTI_DEPENDENCY_INCLUDES "${LIBIBERTY_INCLUDE_DIR}")
set(ZTI_DEMANGLER "${PROJECT_BINARY_DIR}/cp-demangle.o")
execute_process(COMMAND "${CMAKE_AR}" x "${LIBIBERTY_LIBRARY}" cp-demangle.o
  WORKING_DIRECTORY "${PROJECT_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${LIBIBERTY_LIBRARY}")
