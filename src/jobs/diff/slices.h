/* Universal files are compared one architecture at a time. */
#ifndef ZTI_JOBS_DIFF_SLICES_H
#define ZTI_JOBS_DIFF_SLICES_H

#include "format/slices.h"
#include "input/file.h"

/* A module that names no architecture is in every slice, and a NULL `arch` takes every module. */
bool is_in_slice(const struct module *module, const char *arch);

/* The slice's module, if that is one shared library or its stub; else NULL. */
const struct module *library_in_slice(const zti_file *file, const char *arch);

/* Those of both files. All are empty unless one file has slices. */
void list_slices(const zti_file *const files[2], struct slices slices[2]);

#endif
