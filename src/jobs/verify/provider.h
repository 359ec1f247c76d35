/* A file that lacks the fundamental types may only be one half of a runtime. */
#ifndef ZTI_JOBS_VERIFY_PROVIDER_H
#define ZTI_JOBS_VERIFY_PROVIDER_H

#include "input/file.h"

/* The dependency of one of the file's modules that defines fundamental type_info, or NULL. */
const char *find_providing_dependency(struct arena *arena, const zti_file *file,
                                      const char *sysroot, unsigned read_flags);

#endif
