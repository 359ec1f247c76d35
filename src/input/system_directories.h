/* Where a GNU system keeps its libraries. A failed allocation shows in the arena. */
#ifndef ZTI_INPUT_SYSTEM_DIRECTORIES_H
#define ZTI_INPUT_SYSTEM_DIRECTORIES_H

#include "abi/target.h"
#include "base/arena.h"
#include "base/vec.h"

/* Those of /etc/ld.so.conf. `sysroot` may be NULL. */
void add_configured_directories(struct arena *arena, const char *sysroot, string_vec *directories);

/* Those that are searched without being configured. `target` may be NULL too. */
void add_default_directories(struct arena *arena, const char *sysroot, const zti_target *target,
                             string_vec *directories);

/* Debian's name for the target's library directories. */
const char *multiarch_of(struct arena *arena, const zti_target *target);

#endif
