file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
if(ZTI_ELF)
  list(REMOVE_ITEM sources format/elf/without_libelf.c)
else()
  list(FILTER sources EXCLUDE REGEX "^format/elf/")
  list(APPEND sources format/elf/without_libelf.c)
  if(NOT APPLE)
    list(APPEND sources format/elf/host.c format/elf/machines.c)
  endif()
endif()

add_library(zti_objects OBJECT ${sources})
zti_configure(zti_objects)
target_include_directories(zti_objects PUBLIC . ../include)
target_include_directories(zti_objects SYSTEM PUBLIC ${ZTI_DEPENDENCY_INCLUDES})
target_compile_definitions(zti_objects PRIVATE ZTI_VERSION="${PROJECT_VERSION}" HAVE_DECL_BASENAME=1)
set(object_libraries zti_objects)

set(demangler "${ZTI_DEMANGLER}")
if(ZTI_FETCH_DEMANGLER)
  add_library(zti_demangler OBJECT "${ZTI_DEMANGLER}")
  target_include_directories(zti_demangler PRIVATE ${ZTI_DEPENDENCY_INCLUDES})
  target_compile_definitions(zti_demangler PRIVATE
    HAVE_STDLIB_H HAVE_STRING_H HAVE_ALLOCA_H HAVE_LIMITS_H HAVE_DECL_BASENAME=1)
  target_compile_options(zti_demangler PRIVATE -w)
  add_dependencies(zti_objects zti_demangler)
  list(APPEND object_libraries zti_demangler)
  set(demangler "$<TARGET_OBJECTS:zti_demangler>")
endif()
target_link_libraries(zti_objects PUBLIC "${demangler}" ${ZTI_DEPENDENCY_LIBRARIES})

foreach(library IN LISTS object_libraries)
  set_target_properties(${library} PROPERTIES
    POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
  # The symbols of an LTO object cannot be made local, as they are below.
  target_compile_options(${library} PRIVATE
    -fno-lto $<$<NOT:$<PLATFORM_ID:Darwin>>:-fno-semantic-interposition>)
endforeach()

# Both libraries are this one object: our code and the demangler, with only zti_* global.
set(whole "${CMAKE_CURRENT_BINARY_DIR}/zti.o")
separate_arguments(link_flags UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS}")
if(CMAKE_C_COMPILER_TARGET)
  list(APPEND link_flags "${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET}")
endif()
list(FILTER link_flags EXCLUDE REGEX "^(-fsanitize|-flto|--coverage|-specs)")
if(APPLE)
  foreach(architecture IN LISTS CMAKE_OSX_ARCHITECTURES)
    list(APPEND link_flags -arch ${architecture})
  endforeach()
  if(CMAKE_OSX_DEPLOYMENT_TARGET)
    list(APPEND link_flags -mmacosx-version-min=${CMAKE_OSX_DEPLOYMENT_TARGET})
  endif()
  set(keep_only_public -Wl,-exported_symbol,_zti_*)
else()
  set(keep_only_public COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=zti_*
      --keep-global-symbol=__x86.get_pc_thunk.* "${whole}")
endif()
add_custom_command(OUTPUT "${whole}"
  COMMAND "${CMAKE_C_COMPILER}" ${link_flags} -r -nostdlib -o "${whole}"
          "$<TARGET_OBJECTS:zti_objects>" "${demangler}" ${keep_only_public}
  DEPENDS ${object_libraries} "$<TARGET_OBJECTS:zti_objects>"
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
target_link_libraries(zti_shared PRIVATE ${ZTI_DEPENDENCY_LIBRARIES})
foreach(library name IN ZIP_LISTS ZTI_DEPENDENCY_LIBRARIES ZTI_DEPENDENCY_NAMES)
  target_link_libraries(zti_static INTERFACE "$<BUILD_INTERFACE:${library}>" "$<INSTALL_INTERFACE:${name}>")
endforeach()
set_target_properties(zti_shared PROPERTIES EXPORT_NAME zti VERSION ${PROJECT_VERSION} SOVERSION 1)
set_target_properties(zti_static PROPERTIES EXPORT_NAME static)
if(NOT APPLE)
  target_link_options(zti_shared PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libzti.map")
endif()
add_library(zti::zti ALIAS zti_shared)
add_library(zti::static ALIAS zti_static)
