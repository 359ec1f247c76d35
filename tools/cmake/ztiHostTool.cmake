# In a cross build: finds a zti that runs on the build machine. Set ZTI_EXECUTABLE to choose one.
function(_zti_find_host_program)
  find_program(ZTI_EXECUTABLE zti NO_CMAKE_FIND_ROOT_PATH NO_CMAKE_PATH NO_CMAKE_SYSTEM_PATH)
  foreach(candidate IN ITEMS ${ARGN} "${ZTI_EXECUTABLE}")
    execute_process(COMMAND "${candidate}" link --help
      RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(NOT failed)
      set_property(GLOBAL PROPERTY ZTI_HOST_PROGRAM "${candidate}")
      return()
    endif()
  endforeach()
endfunction()

# Builds one from `source` with the build machine's own compiler.
function(_zti_build_host_program source)
  include(ExternalProject)
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/host")
  string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")
  ExternalProject_Add(zti_host SOURCE_DIR "${source}" BINARY_DIR "${directory}"
    CONFIGURE_COMMAND "${CMAKE_COMMAND}" -E env --unset=CC --unset=CFLAGS --unset=LDFLAGS
      --unset=CMAKE_TOOLCHAIN_FILE "${CMAKE_COMMAND}" "${source}" -G "${generator}"
      -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Release
    BUILD_COMMAND "${CMAKE_COMMAND}" --build . --target zti_cli
    BUILD_BYPRODUCTS "${directory}/zti" INSTALL_COMMAND "")
  set_property(GLOBAL PROPERTY ZTI_HOST_PROGRAM "${directory}/zti")
  set_property(GLOBAL PROPERTY ZTI_HOST_BUILD zti_host)
endfunction()
