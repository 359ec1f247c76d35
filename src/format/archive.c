#include "format/archive.h"

#include "base/str.h"

#include <ar.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_MEMBER_NAME = 4096, BSD_ALIGNMENT = 8 };

#define BSD_INDEX "__.SYMDEF"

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

static size_t stored_size(size_t size)
{
    return sizeof(struct ar_hdr) + size + size % 2;
}

/* No date and no owner, so that the same members give the same bytes. */
static void add_member(struct buffer *out, const char *name, struct span bytes)
{
    buffer_format(out, "%-16s%-12d%-6d%-6d%-8s%-10zu" ARFMAG, name, 0, 0, 0, "644", bytes.size);
    buffer_add(out, bytes.data, bytes.size);
    buffer_add(out, "\n", bytes.size % 2);
}

static void add_table(struct buffer *out, const char *name, struct buffer *table)
{
    out->failed |= table->failed;
    add_member(out, name, (struct span){table->items, table->count});
    free(table->items);
}

void archive_write(struct buffer *out, const struct new_member *members, size_t count)
{
    buffer_add_text(out, ARCHIVE_MAGIC);
    if (!count)
        return;
    struct buffer names = {0};
    struct buffer symbols = {0};
    size_t symbol_count = 0;
    for (size_t i = 0; i < count; i++) {
        buffer_format(&names, "%s/\n", members[i].name);
        for (size_t j = 0; j < members[i].symbols.count; j++, symbol_count++)
            buffer_add(&symbols, members[i].symbols.items[j],
                       strlen(members[i].symbols.items[j]) + 1);
    }
    struct buffer index = {.failed = symbols.failed};
    buffer_add_uint(&index, 4, true, symbol_count);
    size_t offset =
        SARMAG + stored_size(4 + 4 * symbol_count + symbols.count) + stored_size(names.count);
    for (size_t i = 0; i < count; offset += stored_size(members[i++].bytes.size))
        for (size_t j = 0; j < members[i].symbols.count; j++)
            buffer_add_uint(&index, 4, true, offset);
    buffer_add(&index, symbols.items, symbols.count);
    free(symbols.items);
    add_table(out, "/", &index);
    add_table(out, "//", &names);
    for (size_t i = 0, name_offset = 0; i < count; i++) {
        char name[sizeof "/18446744073709551615"];
        snprintf(name, sizeof name, "/%zu", name_offset);
        add_member(out, name, members[i].bytes);
        name_offset += strlen(members[i].name) + strlen("/\n");
    }
}

static size_t bsd_aligned(size_t size)
{
    return size + -size % BSD_ALIGNMENT;
}

/* The name comes between the header and the contents, with as many NULs as will align those. */
static size_t bsd_name_size(const char *name)
{
    return bsd_aligned(sizeof(struct ar_hdr) + strlen(name) + 1) - sizeof(struct ar_hdr);
}

static size_t bsd_stored_size(const char *name, size_t size)
{
    return sizeof(struct ar_hdr) + bsd_name_size(name) + bsd_aligned(size);
}

static void add_bsd_member(struct buffer *out, const char *name, struct span bytes)
{
    char field[sizeof "#1/18446744073709551615"];
    struct buffer member = {0};
    snprintf(field, sizeof field, "#1/%zu", bsd_name_size(name));
    buffer_add_text(&member, name);
    buffer_add_zeros(&member, bsd_name_size(name) - strlen(name));
    buffer_add(&member, bytes.data, bytes.size);
    buffer_add_zeros(&member, bsd_aligned(bytes.size) - bytes.size);
    add_table(out, field, &member);
}

void archive_write_bsd(struct buffer *out, const struct new_member *members, size_t count)
{
    struct buffer names = {0};
    size_t symbol_count = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < members[i].symbols.count; j++, symbol_count++)
            buffer_add(&names, members[i].symbols.items[j],
                       strlen(members[i].symbols.items[j]) + 1);
    buffer_add_zeros(&names, bsd_aligned(names.count + 1) - names.count);
    struct buffer index = {.failed = names.failed};
    buffer_add_uint(&index, 4, false, 8 * symbol_count);
    size_t offset = SARMAG + bsd_stored_size(BSD_INDEX, 8 + 8 * symbol_count + names.count);
    for (size_t i = 0, name_offset = 0; i < count; i++) {
        for (size_t j = 0; j < members[i].symbols.count; j++) {
            buffer_add_uint(&index, 4, false, name_offset);
            buffer_add_uint(&index, 4, false, offset);
            name_offset += strlen(members[i].symbols.items[j]) + 1;
        }
        offset += bsd_stored_size(members[i].name, members[i].bytes.size);
    }
    buffer_add_uint(&index, 4, false, names.count);
    buffer_add(&index, names.items, names.count);
    buffer_add_text(out, ARCHIVE_MAGIC);
    out->failed |= index.failed;
    if (!out->failed)
        add_bsd_member(out, BSD_INDEX, (struct span){index.items, index.count});
    for (size_t i = 0; i < count; i++)
        add_bsd_member(out, members[i].name, members[i].bytes);
    free(names.items);
    free(index.items);
}
