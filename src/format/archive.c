#include "format/archive.h"

#include "base/str.h"

#include <ar.h>
#include <stddef.h>

enum { LONGEST_MEMBER_NAME = 4096 };

#define damaged(error) bad_input(error, "damaged archive: a member's header is invalid")
#define HEADER_FIELD(header, field)                                                                \
    trim((struct span){(header).data + offsetof(struct ar_hdr, field),                             \
                       sizeof(((struct ar_hdr *)0)->field)})

struct archive archive_open(struct span bytes)
{
    return (struct archive){span_from(bytes, SARMAG), span_of(""),
                            span_starts(bytes, THIN_ARCHIVE_MAGIC)};
}

static struct span without_slash(struct span name)
{
    return name.size && name.data[name.size - 1] == '/' ? span_upto(name, name.size - 1) : name;
}

/* GNU keeps a long name in a table ("/offset"), and BSD before the contents ("#1/length"). */
static bool resolve_name(const struct archive *archive, struct member *member, zti_error *error)
{
    uint64_t number = 0;
    if (span_starts(member->name, "#1/")) {
        struct span digits = span_from(member->name, strlen("#1/"));
        if (!take_number(&digits, &number) || number > member->bytes.size)
            return damaged(error);
        const struct span padded = span_upto(span_upto(member->bytes, number), LONGEST_MEMBER_NAME);
        member->name = span_upto(padded, strnlen(padded.data, padded.size));
        member->bytes = span_from(member->bytes, number);
        return true;
    }
    if (span_starts(member->name, "/")) {
        struct span digits = span_from(member->name, 1);
        if (!take_number(&digits, &number))
            return damaged(error);
        struct span names = span_upto(span_from(archive->long_names, number), LONGEST_MEMBER_NAME);
        if (!next_field(&names, "\n", &member->name))
            return damaged(error);
    }
    member->name = without_slash(member->name);
    return true;
}

bool archive_next(struct archive *archive, struct member *member, bool *found, zti_error *error)
{
    for (*found = false; archive->rest.size && !*found;) {
        const struct span header = archive->rest;
        if (header.size < sizeof(struct ar_hdr))
            return truncated_archive(error);
        struct span digits = HEADER_FIELD(header, ar_size);
        uint64_t size = 0;
        if (!span_is(HEADER_FIELD(header, ar_fmag), "`") || !take_number(&digits, &size) ||
            digits.size)
            return damaged(error);
        member->name = HEADER_FIELD(header, ar_name);
        const bool is_names = span_is(member->name, "//");
        /* Microsoft's further tables have names such as /<ECSYMBOLS>/. */
        const bool is_table = is_names || span_is(member->name, "/") ||
                              span_is(member->name, "/SYM64/") || span_starts(member->name, "/<");
        size = archive->thin && !is_table ? 0 : size;
        if (!span_holds(header, sizeof(struct ar_hdr), size))
            return truncated_archive(error);
        member->bytes = span_upto(span_from(header, sizeof(struct ar_hdr)), size);
        archive->rest = span_from(header, sizeof(struct ar_hdr) + size + size % 2);
        if (is_names)
            archive->long_names = member->bytes;
        if (!is_table && !resolve_name(archive, member, error))
            return false;
        *found = !is_table && !span_starts(member->name, BSD_INDEX);
    }
    return true;
}
