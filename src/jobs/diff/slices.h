/* Universal files are compared one architecture at a time. */
#ifndef ZTI_JOBS_DIFF_SLICES_H
#define ZTI_JOBS_DIFF_SLICES_H

#include "format/slices.h"
#include "input/file.h"

/* NULL for a module that serves any, as a list does. */
const char *arch_of(const struct module *module);

/* Those of both files. All are empty unless one file has slices. */
void list_slices(const zti_file *const files[2], struct slices slices[2]);

#endif
