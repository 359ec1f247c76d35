/* What differs between families of linkers. GNU ld, gold, lld and mold are one. */
#ifndef ZTI_TOOLCHAIN_LINKERS_H
#define ZTI_TOOLCHAIN_LINKERS_H

#include "abi/target.h"

/* Lists of options and of names have spaces between their items. */
struct linker {
    unsigned systems;
    const char *files, *static_files; /* that -lNAME looks for, in order, with * for NAME */
    const char *directories;    /* searched after -L, under the sysroot; NULL for the loader's */
    const char *trace;          /* name each file taken, and each symbol as it is mangled */
    const char *no_limit;       /* lld's, to list every error */
    const char *export_next;    /* joined to a symbol, exports it; NULL where that is not needed */
    const char *program_ending; /* that the compiler gives an output without one, or NULL */
    const char *shared_ending;  /* NULL where there is no call for one shared copy */
    const char *soname;         /* joined to a file name, is how others will need that library */
    const char *before_kept, *after_kept; /* around a library to be needed in any case */
    const char *share_flags; /* for the compiler: link a library with nothing but its inputs */
};

/* By the compiler's triple, which may be NULL or unknown. */
const struct linker *linker_for(const char *triple);

#endif
