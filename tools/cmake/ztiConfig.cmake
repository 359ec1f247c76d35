if(CMAKE_VERSION VERSION_LESS 4.4)
  set(zti_FOUND FALSE)
  set(zti_NOT_FOUND_MESSAGE "zti's package needs CMake 4.4 or later")
  return()
endif()

# On bare metal CMake would warn of zti::zti, a shared library, though such a project never links it.
get_property(_zti_has_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS TRUE)
include("${CMAKE_CURRENT_LIST_DIR}/ztiTargets.cmake")
set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS "${_zti_has_shared}")
unset(_zti_has_shared)
include("${CMAKE_CURRENT_LIST_DIR}/ztiHelpers.cmake")

# The helpers run zti from the top directory, which may not see this one's imported targets.
get_target_property(_zti_installed zti::cli LOCATION)
if(CMAKE_CROSSCOMPILING)
  include("${CMAKE_CURRENT_LIST_DIR}/ztiHostTool.cmake")
  _zti_find_host_program("${ZTI_EXECUTABLE}" "${_zti_installed}")
else()
  set_property(GLOBAL PROPERTY ZTI_HOST_PROGRAM "${_zti_installed}")
endif()
unset(_zti_installed)
