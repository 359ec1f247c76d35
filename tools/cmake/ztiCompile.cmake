# The language level and warnings of all of zti's own code, and all that it uses beyond POSIX.
include(CheckIncludeFile)
include(CheckStructHasMember)
include(CheckSymbolExists)
include(CMakePushCheckState)

# zti is written in C23. Sets ZTI_OLD_COMPILER if this is not one that it is built with.
set(oldest_GNU 16)
set(oldest_Clang 22)
set(oldest_AppleClang 17)
if(CMAKE_C_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_C_COMPILER_ID}}")
  set(ZTI_OLD_COMPILER "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
endif()

cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_DEFINITIONS -D_GNU_SOURCE)
set(CMAKE_REQUIRED_QUIET ON)
check_symbol_exists(memfd_create sys/mman.h ZTI_HAVE_MEMFD_CREATE)
check_symbol_exists(M_TOP_PAD malloc.h ZTI_HAVE_MALLOPT)
check_include_file(xlocale.h ZTI_HAVE_XLOCALE_H)
check_struct_has_member("struct stat" st_mtim sys/stat.h ZTI_HAVE_ST_MTIM)
cmake_pop_check_state()

function(zti_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 23 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  # Without _GNU_SOURCE, glibc hides the newer parts of POSIX.
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64
    HAVE_MEMFD_CREATE=$<BOOL:${ZTI_HAVE_MEMFD_CREATE}>
    HAVE_MALLOPT=$<BOOL:${ZTI_HAVE_MALLOPT}>
    HAVE_XLOCALE_H=$<BOOL:${ZTI_HAVE_XLOCALE_H}>
    STAT_MODIFIED=$<IF:$<BOOL:${ZTI_HAVE_ST_MTIM}>,st_mtim,st_mtimespec>
    UTF8_LOCALE="$<IF:$<PLATFORM_ID:Darwin>,en_US,C>.UTF-8")
  # Tables leave trailing fields zero on purpose, hence the one exception.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wformat=2 -Wundef -Wvla
    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wno-missing-field-initializers
    $<$<BOOL:${ZTI_WERROR}>:-Werror>)
endfunction()
