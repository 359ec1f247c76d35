#include "format/archive_index.h"

#include "base/str.h"

#include <ar.h>
#include <stddef.h>

/* A count, then an offset for each name. */
static struct span gnu_names(struct span table, unsigned word)
{
    struct cursor cursor = {table, .big_endian = true};
    const uint64_t count = cursor_uint(&cursor, word);
    return span_from(cursor.rest, count < table.size ? count * word : table.size);
}

/* The entries and then the names, each after its size. */
static struct span bsd_names(struct span table, unsigned word)
{
    struct cursor cursor = {table};
    cursor_bytes(&cursor, cursor_uint(&cursor, word));
    return cursor_bytes(&cursor, cursor_uint(&cursor, word));
}

struct span archive_index(struct span archive)
{
    struct span name = span_from(archive, SARMAG);
    struct span digits = span_from(name, offsetof(struct ar_hdr, ar_size));
    uint64_t number = 0;
    if (!take_number(&digits, &number))
        return span_of("");
    struct span table = span_upto(span_from(name, sizeof(struct ar_hdr)), number);
    if (span_starts(name, "/ ") || span_starts(name, "/SYM64/"))
        return gnu_names(table, span_starts(name, "/ ") ? 4 : 8);
    digits = span_from(name, strlen("#1/"));
    if (span_starts(name, "#1/") && take_number(&digits, &number)) {
        name = table;
        table = span_from(table, number);
    }
    return span_starts(name, "__.SYMDEF")
               ? bsd_names(table, span_starts(name, "__.SYMDEF_64") ? 8 : 4)
               : span_of("");
}
