# Each library that need not be loaded saves a twentieth of a short run. Set these to choose otherwise.
find_library(JSON_C_LIBRARY NAMES libjson-c.a json-c REQUIRED)
find_library(YAML_LIBRARY NAMES libyaml.a yaml REQUIRED)
find_package(Threads REQUIRED)
get_target_property(libraries zti_objects INTERFACE_LINK_LIBRARIES)
list(REMOVE_ITEM libraries "${LIBJSON_C_LIBRARY}" "${LIBYAML_LIBRARY}")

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
