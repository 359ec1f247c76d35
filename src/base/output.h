/* Where output goes. The calls that write it are public. */
#ifndef ZTI_BASE_OUTPUT_H
#define ZTI_BASE_OUTPUT_H

#include <sys/stat.h>

/* Whether zti_write_file would replace a file that is there now, and if so which. */
bool output_replaces(const char *path, struct stat *status);

#endif
