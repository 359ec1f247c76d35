#include "format/write_archive.h"

#include "format/archive.h"

#include <ar.h>
#include <stdio.h>
#include <stdlib.h>

enum { BSD_ALIGNMENT = 8 };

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
    add_member(out, name, buffer_span(table));
    free(table->items);
}

/* Gives how many there are. */
static size_t add_symbol_names(struct buffer *out, const struct new_member *members, size_t count)
{
    size_t symbol_count = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < members[i].symbols.count; j++, symbol_count++)
            buffer_add_string(out, members[i].symbols.items[j]);
    return symbol_count;
}

void archive_write(struct buffer *out, const struct new_member *members, size_t count)
{
    buffer_add_text(out, ARCHIVE_MAGIC);
    if (!count)
        return;
    struct buffer names = {};
    struct buffer symbols = {};
    const size_t symbol_count = add_symbol_names(&symbols, members, count);
    for (size_t i = 0; i < count; i++)
        buffer_format(&names, "%s/\n", members[i].name);
    struct buffer index = {};
    buffer_add_uint(&index, 4, true, symbol_count);
    size_t offset =
        SARMAG + stored_size(4 + 4 * symbol_count + symbols.count) + stored_size(names.count);
    for (size_t i = 0; i < count; offset += stored_size(members[i++].bytes.size))
        for (size_t j = 0; j < members[i].symbols.count; j++)
            buffer_add_uint(&index, 4, true, offset);
    buffer_add_part(&index, &symbols);
    add_table(out, "/", &index);
    add_table(out, "//", &names);
    for (size_t i = 0, name_offset = 0; i < count; i++) {
        char name[sizeof "/18446744073709551615"];
        snprintf(name, sizeof name, "/%zu", name_offset);
        add_member(out, name, members[i].bytes);
        name_offset += strlen(members[i].name) + strlen("/\n");
    }
}

/* The name comes between the header and the contents, with as many NULs as will align those. */
static size_t bsd_name_size(const char *name)
{
    return round_up(sizeof(struct ar_hdr) + strlen(name) + 1, BSD_ALIGNMENT) -
           sizeof(struct ar_hdr);
}

static size_t bsd_stored_size(const char *name, size_t size)
{
    return sizeof(struct ar_hdr) + bsd_name_size(name) + round_up(size, BSD_ALIGNMENT);
}

static void add_bsd_member(struct buffer *out, const char *name, struct span bytes)
{
    char field[sizeof "#1/18446744073709551615"];
    struct buffer member = {};
    snprintf(field, sizeof field, "#1/%zu", bsd_name_size(name));
    buffer_add_padded(&member, span_of(name), bsd_name_size(name));
    buffer_add_padded(&member, bytes, round_up(bytes.size, BSD_ALIGNMENT));
    add_table(out, field, &member);
}

void archive_write_bsd(struct buffer *out, const struct new_member *members, size_t count)
{
    struct buffer names = {};
    const size_t symbol_count = add_symbol_names(&names, members, count);
    buffer_add_zeros(&names, round_up(names.count + 1, BSD_ALIGNMENT) - names.count);
    struct buffer index = {};
    buffer_add_le(&index, 4, 8 * symbol_count);
    size_t offset = SARMAG + bsd_stored_size(BSD_INDEX, 8 + 8 * symbol_count + names.count);
    for (size_t i = 0, name_offset = 0; i < count; i++) {
        for (size_t j = 0; j < members[i].symbols.count; j++) {
            buffer_add_le(&index, 4, name_offset);
            buffer_add_le(&index, 4, offset);
            name_offset += strlen(members[i].symbols.items[j]) + 1;
        }
        offset += bsd_stored_size(members[i].name, members[i].bytes.size);
    }
    buffer_add_le(&index, 4, names.count);
    buffer_add_part(&index, &names);
    buffer_add_text(out, ARCHIVE_MAGIC);
    out->failed |= index.failed;
    add_bsd_member(out, BSD_INDEX, buffer_span(&index));
    for (size_t i = 0; i < count; i++)
        add_bsd_member(out, members[i].name, members[i].bytes);
    free(index.items);
}
