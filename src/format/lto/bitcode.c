/*
 * LLVM bitcode ends with a symbol table for linkers, and its strings. Each is one blob in a block
 * of its own at the top level, where all is aligned to words, so the module need not be parsed.
 */
#include "format/lto/lto_image.h"

#define MAGIC "BC\xc0\xde"
#define WRAPPER_MAGIC "\xde\xc0\x17\x0b" /* Apple's */

enum { WORD = 4, STRTAB_BLOCK = 23, SYMTAB_BLOCK = 25 };

/* In the table's header, and in a symbol. A string is an offset and a size. */
enum { SYMBOLS_AT = 7 * WORD, TRIPLE_AT = 11 * WORD, SYMBOL_SIZE = 6 * WORD, FLAGS_AT = 5 * WORD };
enum flags { VISIBILITY = 3, HIDDEN = 1, UNDEFINED = 1 << 3, WEAK = 1 << 4, GLOBAL = 1 << 10 };

bool is_bitcode(struct span bytes)
{
    return span_starts(bytes, MAGIC) || span_starts(bytes, WRAPPER_MAGIC);
}

static uint64_t word_at(struct span bytes, uint64_t offset)
{
    return cursor_uint(&(struct cursor){span_from(bytes, offset)}, WORD);
}

/* What the offset and size at `offset` of `from` pick out of `bytes`. */
static struct span range_at(struct span from, uint64_t offset, struct span bytes)
{
    return span_upto(span_from(bytes, word_at(from, offset)), word_at(from, offset + WORD));
}

/* The block defines one abbreviation and uses it, in 24 bits; the size follows, five bits in six.
 */
static struct span blob_of(struct span block)
{
    enum { BLOB_RECORD = 0x940312, RECORD_BITS = 24, CHUNK = 6, MORE = 1 << (CHUNK - 1) };
    const uint64_t bits = word_at(block, 0) | word_at(block, WORD) << 32;
    if (bits % (1 << RECORD_BITS) != BLOB_RECORD)
        return span_of("");
    uint64_t size = 0;
    unsigned at = RECORD_BITS;
    for (unsigned shift = 0, more = MORE; more && at + CHUNK <= 64;
         shift += CHUNK - 1, at += CHUNK) {
        size |= (bits >> at & (MORE - 1)) << shift;
        more = bits >> at & MORE;
    }
    return span_upto(span_from(block, at > 32 ? 2 * WORD : WORD), size);
}

static struct span find_blob(struct span bytes, unsigned wanted)
{
    if (span_starts(bytes, WRAPPER_MAGIC))
        bytes = range_at(bytes, 2 * (uint64_t)WORD, bytes);
    for (struct cursor in = {span_from(bytes, WORD)}; in.rest.size;) {
        const uint64_t id = cursor_uint(&in, WORD) >> 2 & UINT8_MAX;
        const struct span block = cursor_bytes(&in, cursor_uint(&in, WORD) * WORD);
        if (id == wanted)
            return blob_of(block);
    }
    return span_of("");
}

bool read_bitcode(struct lto_image *image, zti_error *error)
{
    enum { MOST_NAME_BYTES_A_BYTE = 4 };
    const struct span table = find_blob(image->base.bytes, SYMTAB_BLOCK);
    const struct span strings = find_blob(image->base.bytes, STRTAB_BLOCK);
    const uint64_t first = word_at(table, SYMBOLS_AT);
    const uint64_t count = word_at(table, SYMBOLS_AT + WORD);
    const struct span triple = range_at(table, TRIPLE_AT, strings);
    if (!triple.size || !span_holds(table, first, count * SYMBOL_SIZE))
        return damaged(error);
    uint64_t name_bytes = 0;
    for (uint64_t at = first; at < first + count * SYMBOL_SIZE; at += SYMBOL_SIZE) {
        const struct span name = range_at(table, at, strings);
        const uint64_t flags = word_at(table, at + FLAGS_AT);
        if ((name_bytes += name.size) / MOST_NAME_BYTES_A_BYTE > image->base.bytes.size)
            return damaged(error);
        if (!(flags & GLOBAL))
            continue;
        const struct lto_symbol symbol = {arena_copy_n(&image->names, name.data, name.size),
                                          !(flags & UNDEFINED), flags & WEAK,
                                          (flags & VISIBILITY) == HIDDEN};
        if (!VEC_PUSH(&image->symbols, symbol))
            return no_memory(error);
    }
    const char *name = arena_copy_n(&image->names, triple.data, triple.size);
    return arena_ok(&image->names, error) &&
           (target_from_triple(&image->base.target, name, nullptr) ||
            bad_input(error, "LLVM bitcode for %.100s, which zti does not know", name));
}
