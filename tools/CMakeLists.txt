# Each library that need not be loaded saves a twentieth of a short run. Set these to choose otherwise.
find_library(JSON_C_LIBRARY NAMES libjson-c.a json-c REQUIRED)
find_library(YAML_LIBRARY NAMES libyaml.a yaml REQUIRED)
find_package(Threads REQUIRED)
get_target_property(libraries zti_objects INTERFACE_LINK_LIBRARIES)
list(REMOVE_ITEM libraries "${LIBJSON_C_LIBRARY}" "${LIBYAML_LIBRARY}")

# libelf and the compressors that it brings are another tenth. Not every system's archive links.
option(ZTI_STATIC_LIBELF "Link libelf into the command, where its archive is installed" ON)
find_library(ELF_ARCHIVE libelf.a)
find_library(Z_ARCHIVE libz.a)
find_library(ZSTD_ARCHIVE libzstd.a)
if(ZTI_ELF AND ZTI_STATIC_LIBELF AND ELF_ARCHIVE)
  include(CheckCSourceCompiles)
  set(archives "${ELF_ARCHIVE}" "${Z_ARCHIVE}" "${ZSTD_ARCHIVE}")
  list(FILTER archives EXCLUDE REGEX NOTFOUND$)
  cmake_push_check_state(RESET)
  set(CMAKE_REQUIRED_INCLUDES "${LIBELF_INCLUDE_DIR}")
  set(CMAKE_REQUIRED_LIBRARIES ${archives})
  set(CMAKE_REQUIRED_QUIET ON)
  check_c_source_compiles("#include <libelf.h>
    int main(void) { Elf *elf = elf_begin(0, ELF_C_READ, 0);
      return elf_getdata_rawchunk(elf, 0, 0, ELF_T_BYTE) || elf_update(elf, ELF_C_NULL) || elf_end(elf); }"
    ZTI_ELF_ARCHIVE_LINKS)
  cmake_pop_check_state()
  if(ZTI_ELF_ARCHIVE_LINKS)
    list(REMOVE_ITEM libraries "${LIBELF_LIBRARY}")
    list(APPEND libraries ${archives})
  endif()
endif()

file(GLOB sources CONFIGURE_DEPENDS zti/*.c)
add_executable(zti_cli ${sources})
zti_configure(zti_cli)
set_target_properties(zti_cli PROPERTIES
  OUTPUT_NAME zti EXPORT_NAME cli RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(zti_cli SYSTEM PRIVATE "${LIBJSON_C_INCLUDE_DIR}")
# With the library's code inside, it starts faster and runs from wherever it is moved. It still
# sees only the public header.
target_include_directories(zti_cli PRIVATE ../include)
target_link_libraries(zti_cli PRIVATE "$<TARGET_OBJECTS:zti_objects>" ${libraries}
  "${JSON_C_LIBRARY}" "${YAML_LIBRARY}" Threads::Threads)
add_dependencies(zti_cli zti_objects)
add_executable(zti::cli ALIAS zti_cli)
