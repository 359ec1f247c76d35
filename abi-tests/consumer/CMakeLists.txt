# An outside project: a program and two plug-ins that throw `_Float16 *` to each other.
cmake_minimum_required(VERSION 4.4)
project(consumer CXX)

if(ZTI_SOURCE)
  include(FetchContent)
  FetchContent_Declare(zti SOURCE_DIR "${ZTI_SOURCE}")
  FetchContent_MakeAvailable(zti)
else()
  find_package(zti 0.1 REQUIRED)
endif()

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
if(STANDALONE)
  add_executable(catch ../fixtures/catch.cc)
  target_compile_definitions(catch PRIVATE TYPE=_Float16)
  target_compile_options(catch PRIVATE ${STANDALONE})
  target_link_options(catch PRIVATE ${STANDALONE})
  zti_target_support(catch TYPES _Float16 int)
  return()
endif()

add_executable(host ../fixtures/host.cc)
target_link_libraries(host ${CMAKE_DL_LIBS})
zti_target_support(host)

add_library(a MODULE ../fixtures/thrower.cc)
target_compile_definitions(a PRIVATE TYPE=_Float16 THROW=throw_a CATCH=catch_a)
# Neither narrower types nor flags that lead to the same runtime may give it a copy of its own.
target_link_options(a PRIVATE "$<$<CXX_COMPILER_ID:Clang>:-L/usr/local/lib>" "$<$<CONFIG:Odd>:-stdlib=none>")
zti_target_support(a TYPES _Float16)

# This one gets its code, and so its need, from a static library.
add_library(inner STATIC ../fixtures/thrower.cc)
target_compile_definitions(inner PRIVATE TYPE=_Float16 THROW=throw_b CATCH=catch_b)
set_target_properties(inner PROPERTIES POSITION_INDEPENDENT_CODE ON)
zti_target_support(inner)
file(GENERATE OUTPUT empty.cc CONTENT "")
add_library(b MODULE "${CMAKE_CURRENT_BINARY_DIR}/empty.cc")
target_link_libraries(b PRIVATE inner)
target_link_options(b PRIVATE LINKER:-u,throw_b LINKER:-Bsymbolic)

install(TARGETS host inner EXPORT consumer)
install(TARGETS a b DESTINATION libexec/consumer/plugins COMPONENT plugins)
install(EXPORT consumer DESTINATION lib/cmake/consumer)

enable_testing()
zti_add_verify_test(has-core runtime SET core)
zti_add_verify_test(lacks-abi runtime)
set_tests_properties(lacks-abi PROPERTIES WILL_FAIL ON)
add_library(runtime SHARED ../fixtures/runtime.cc)
set_target_properties(runtime PROPERTIES CXX_VISIBILITY_PRESET default)
