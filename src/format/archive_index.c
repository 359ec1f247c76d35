#include "format/archive_index.h"

#include "base/str.h"
#include "format/archive.h"

#include <ar.h>
#include <stddef.h>

struct symbol_index {
    struct cursor entries; /* each ends with the offset of a member */
    unsigned word, words_in_entry;
    struct span names;
};

/* A count, then an offset for each name. */
static struct symbol_index gnu_index(struct span table, unsigned word)
{
    struct cursor in = {table, .big_endian = true};
    const uint64_t count = cursor_uint(&in, word);
    const struct span entries = cursor_bytes(&in, count < table.size ? count * word : table.size);
    return (struct symbol_index){{entries, .big_endian = true}, word, 1, in.rest};
}

/* The entries and then the names, each after its size. */
static struct symbol_index bsd_index(struct span table, unsigned word)
{
    struct cursor in = {table};
    const struct span entries = cursor_bytes(&in, cursor_uint(&in, word));
    const struct span names = cursor_bytes(&in, cursor_uint(&in, word));
    /* One that does not add up may be a big-endian host's. */
    return (struct symbol_index){{in.overrun ? span_of("") : entries}, word, 2, names};
}

static struct symbol_index index_of(struct span archive)
{
    const struct symbol_index none = {.names = span_of("")};
    struct span name = span_from(archive, SARMAG);
    struct span digits = span_from(name, offsetof(struct ar_hdr, ar_size));
    uint64_t number = 0;
    if (!take_number(&digits, &number))
        return none;
    struct span table = span_upto(span_from(name, sizeof(struct ar_hdr)), number);
    if (span_starts(name, "/ ") || span_starts(name, "/SYM64/"))
        return gnu_index(table, span_starts(name, "/ ") ? 4 : 8);
    digits = span_from(name, strlen("#1/"));
    if (span_starts(name, "#1/") && take_number(&digits, &number)) {
        name = table;
        table = span_from(table, number);
    }
    return span_starts(name, BSD_INDEX)
               ? bsd_index(table, span_starts(name, BSD_INDEX "_64") ? 8 : 4)
               : none;
}

struct span archive_index(struct span archive)
{
    return index_of(archive).names;
}

const char *archive_next_symbol(struct cursor *index)
{
    struct span name = cursor_string(index);
    if (span_starts(name, "__imp_"))
        name = span_from(name, strlen("__imp_"));
    return index->overrun ? nullptr : span_from(name, span_starts(name, "__Z")).data;
}

bool archive_lacks_members(struct span archive)
{
    const struct symbol_index index = index_of(archive);
    const struct span entries = index.entries.rest;
    const size_t size = (size_t)index.word * index.words_in_entry;
    for (size_t end = size; size && end <= entries.size; end += size)
        if (load_uint(entries.data + end - index.word, index.word, index.entries.big_endian) >=
            archive.size)
            return true;
    return false;
}
