/* Reading ar archives. libelf knows neither BSD nor thin ones, and shortens a truncated member. */
#ifndef ZTI_FORMAT_ARCHIVE_H
#define ZTI_FORMAT_ARCHIVE_H

#include "base/error.h"
#include "base/span.h"

#define ARCHIVE_MAGIC "!<arch>\n"
#define THIN_ARCHIVE_MAGIC "!<thin>\n"
#define BSD_INDEX "__.SYMDEF"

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

#endif
