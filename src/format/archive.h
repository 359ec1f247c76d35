/*
 * ar archives. libelf knows neither BSD nor thin ones, shortens a truncated member in silence
 * and writes none, so they are read and written here.
 */
#ifndef ZTI_FORMAT_ARCHIVE_H
#define ZTI_FORMAT_ARCHIVE_H

#include "base/buffer.h"
#include "base/span.h"

#define ARCHIVE_MAGIC "!<arch>\n"
#define THIN_ARCHIVE_MAGIC "!<thin>\n"

#define truncated_archive(error) bad_input(error, "truncated archive: copy or build it again")

struct archive {
    struct span rest, long_names;
    bool thin; /* members are files, named from the archive's directory */
};

struct member {
    struct span name, bytes;
};

/* Whether it is an archive of either kind. */
static inline bool is_archive(struct span bytes)
{
    return span_starts(bytes, ARCHIVE_MAGIC) || span_starts(bytes, THIN_ARCHIVE_MAGIC);
}

struct archive archive_open(struct span bytes);

/* Passes over indexes. Sets `*found` to false at the end. */
bool archive_next(struct archive *archive, struct member *member, bool *found, zti_error *error);

struct new_member {
    const char *name;
    struct span bytes;
    zti_strings symbols; /* for the index */
};

void archive_write(struct buffer *out, const struct new_member *members, size_t count);

/* As Apple's linker wants one: it ignores any other, and maps the members where they lie. */
void archive_write_bsd(struct buffer *out, const struct new_member *members, size_t count);

#endif
