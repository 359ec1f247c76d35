/* Writing ar archives, each with the index of symbols that linkers ask for. */
#ifndef ZTI_FORMAT_WRITE_ARCHIVE_H
#define ZTI_FORMAT_WRITE_ARCHIVE_H

#include "base/buffer.h"

struct new_member {
    const char *name;
    struct span bytes;
    zti_strings symbols; /* for the index */
};

void archive_write(struct buffer *out, const struct new_member *members, size_t count);

/* As Apple's linker wants one: it ignores any other, and maps the members where they lie. */
void archive_write_bsd(struct buffer *out, const struct new_member *members, size_t count);

#endif
