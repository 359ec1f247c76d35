find_path(LIBELF_INCLUDE_DIR gelf.h)
find_library(LIBELF_LIBRARY elf)
find_path(LIBIBERTY_INCLUDE_DIR demangle.h PATH_SUFFIXES libiberty)
find_library(LIBIBERTY_LIBRARY NAMES libiberty_pic.a libiberty.a)
find_path(JSON_C_INCLUDE_DIR json-c/json_object.h)
find_library(LIBJSON_C_LIBRARY json-c)
if(NOT (LIBELF_INCLUDE_DIR AND LIBELF_LIBRARY AND LIBIBERTY_INCLUDE_DIR AND LIBIBERTY_LIBRARY
        AND JSON_C_INCLUDE_DIR AND LIBJSON_C_LIBRARY))
  message(FATAL_ERROR "zti needs libelf, libiberty and json-c: "
                      "on Debian, libelf-dev, libiberty-dev and libjson-c-dev")
endif()

# Only the demangler is linked. Off glibc the archive also has its own fnmatch and getopt, which
# would stand in for the C library's, and whose licence has no exception for linking.
set(demangler "${CMAKE_CURRENT_BINARY_DIR}/cp-demangle.o")
execute_process(COMMAND "${CMAKE_AR}" x "${LIBIBERTY_LIBRARY}" cp-demangle.o
  WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${LIBIBERTY_LIBRARY}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(zti_objects OBJECT ${sources})
zti_configure(zti_objects)
set_target_properties(zti_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
target_include_directories(zti_objects PUBLIC . ../include)
target_include_directories(zti_objects SYSTEM
  PUBLIC "${LIBELF_INCLUDE_DIR}" PRIVATE "${LIBIBERTY_INCLUDE_DIR}" "${JSON_C_INCLUDE_DIR}")
target_compile_definitions(zti_objects PRIVATE ZTI_VERSION="${PROJECT_VERSION}" HAVE_DECL_BASENAME=1)
# objcopy, below, cannot make symbols local in an LTO object.
target_compile_options(zti_objects PRIVATE -fno-lto -fno-semantic-interposition)
target_link_libraries(zti_objects PUBLIC "${demangler}" "${LIBELF_LIBRARY}" "${LIBJSON_C_LIBRARY}")

# Both libraries are this one object: our code and libiberty's demangler, with only zti_* global.
set(whole "${CMAKE_CURRENT_BINARY_DIR}/zti.o")
separate_arguments(link_flags UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
if(CMAKE_C_COMPILER_TARGET)
  list(APPEND link_flags "${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET}")
endif()
list(FILTER link_flags EXCLUDE REGEX "^(-fsanitize|-flto|--coverage|-specs)")
add_custom_command(OUTPUT "${whole}"
  COMMAND "${CMAKE_C_COMPILER}" ${link_flags} -r -nostdlib -o "${whole}"
          "$<TARGET_OBJECTS:zti_objects>" "${demangler}"
  COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=zti_*
          --keep-global-symbol=__x86.get_pc_thunk.* "${whole}"
  DEPENDS zti_objects "$<TARGET_OBJECTS:zti_objects>"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(zti_whole DEPENDS "${whole}")

add_library(zti_shared SHARED "${whole}")
add_library(zti_static STATIC "${whole}")
foreach(library zti_shared zti_static)
  add_dependencies(${library} zti_whole)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME zti LINKER_LANGUAGE C
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()
target_link_libraries(zti_shared PRIVATE "${LIBELF_LIBRARY}" "${LIBJSON_C_LIBRARY}")
target_link_libraries(zti_static INTERFACE "$<BUILD_INTERFACE:${LIBELF_LIBRARY}>" "$<INSTALL_INTERFACE:elf>"
  "$<BUILD_INTERFACE:${LIBJSON_C_LIBRARY}>" "$<INSTALL_INTERFACE:json-c>")
set_target_properties(zti_shared PROPERTIES EXPORT_NAME zti VERSION ${PROJECT_VERSION} SOVERSION 1)
set_target_properties(zti_static PROPERTIES EXPORT_NAME static)
target_link_options(zti_shared PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libzti.map")
add_library(zti::zti ALIAS zti_shared)
add_library(zti::static ALIAS zti_static)
