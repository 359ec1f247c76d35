# What is installed, and the packages made of it. No installed file holds the prefix.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/zti")
install(TARGETS zti_shared zti_static zti_cli EXPORT ztiTargets)
install(EXPORT ztiTargets NAMESPACE zti:: DESTINATION "${package_dir}")
install(DIRECTORY include/ DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")

# A cross build for any word size may use this machine's package for its helpers.
write_basic_package_version_file(ztiConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES tools/cmake/ztiConfig.cmake tools/cmake/ztiHelpers.cmake tools/cmake/ztiProject.cmake
              tools/cmake/ztiTests.cmake tools/cmake/ztiSaveBaseline.cmake
              tools/cmake/ztiSupport.cmake tools/cmake/ztiInstallSupport.cmake
              tools/cmake/ztiInstallPlan.cmake tools/cmake/ztiHostTool.cmake
              "${PROJECT_BINARY_DIR}/ztiConfigVersion.cmake"
        DESTINATION "${package_dir}")

cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX
  BASE_DIRECTORY "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" OUTPUT_VARIABLE PC_TO_PREFIX)
cmake_path(APPEND PC_LIBDIR "\${prefix}" "${CMAKE_INSTALL_LIBDIR}")
cmake_path(APPEND PC_INCLUDEDIR "\${prefix}" "${CMAKE_INSTALL_INCLUDEDIR}")
list(JOIN ZTI_DEPENDENCY_NAMES " -l" PC_DEPENDENCIES)
configure_file(tools/cmake/zti.pc.in zti.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/zti.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(FILES docs/zti.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES tools/completion/zti.bash RENAME zti
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
set(ZTI_ZSH_COMPLETION_DIR "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" CACHE STRING
    "Where zsh looks for completions")
install(FILES tools/completion/zti.zsh RENAME _zti DESTINATION "${ZTI_ZSH_COMPLETION_DIR}")
install(FILES README.md CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES LICENSE RENAME copyright DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}" PATTERN zti.1 EXCLUDE)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The zti authors")
set(CPACK_PACKAGE_DESCRIPTION "zti writes the type_info objects of fundamental C++ types for any
target, verifies runtimes against the Itanium C++ ABI, lists the RTTI of
binaries, and explains undefined or duplicated typeinfo symbols.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libelf-dev, libjson-c-dev, libyaml-dev, graphviz")
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME "zti-${PROJECT_VERSION}")
string(REGEX REPLACE "([][+.*()^$?])" "\\\\\\1" source_pattern "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "([][+.*()^$?])" "\\\\\\1" binary_pattern "${PROJECT_BINARY_DIR}")
set(CPACK_SOURCE_IGNORE_FILES "^${source_pattern}/(\\.git/|build[^/]*/|[^/]*\\.(o|deb|gz)$)"
    "^${binary_pattern}/")
include(CPack)
