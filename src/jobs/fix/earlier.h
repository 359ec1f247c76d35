/* What is at fix's output before it runs: nothing, or an earlier output, whose cure must be kept.
 */
#ifndef ZTI_JOBS_FIX_EARLIER_H
#define ZTI_JOBS_FIX_EARLIER_H

#include "abi/set.h"
#include "input/file.h"

struct earlier_output {
    bool exists; /* and is not empty */
    struct stat status;
    struct type_set types;
    struct source source;
    zti_file *file; /* if it is an object or an archive */
};

/* Fails if writing the output would destroy an input, or anything that zti did not write. */
bool earlier_output_read(struct earlier_output *earlier, const zti_fix_options *options,
                         zti_error *error);
void earlier_output_free(struct earlier_output *earlier);

/* The inputs but for the earlier output, which must not be taken for a reason to write nothing. */
zti_strings inputs_beside(struct earlier_output *earlier, zti_strings inputs);

#endif
