#include "format/macho/universal.h"

#include "abi/apple.h"

#define FAT_MAGIC "\xca\xfe\xba\xbe"
#define FAT_MAGIC_64 "\xca\xfe\xba\xbf"

enum {
    HEADER_SIZE = 8,
    FIRST_JAVA_VERSION = 45,
    LOG_ALIGNMENT = 3,
    ALIGNMENT = 1 << LOG_ALIGNMENT
};

bool is_universal(struct span start)
{
    return (span_starts(start, FAT_MAGIC) || span_starts(start, FAT_MAGIC_64)) &&
           start.size >= HEADER_SIZE && load_uint(start.data + 4, 4, true) < FIRST_JAVA_VERSION;
}

/* Its numbers are big-endian, whatever the slices' are. */
bool universal_slices(struct span bytes, bool is_whole, struct slices *slices, zti_error *error)
{
    const unsigned size = span_starts(bytes, FAT_MAGIC_64) ? 8 : 4;
    struct cursor table = {span_from(bytes, 4), true};
    const uint64_t count = cursor_uint(&table, 4);
    if (!count || count > MOST_SLICES)
        return bad_input(error, "a universal file of %u slices; zti reads from 1 to %d",
                         (unsigned)count, MOST_SLICES);
    for (slices->count = 0; slices->count < count; slices->count++) {
        const uint32_t cpu = (uint32_t)cursor_uint(&table, 4);
        const struct apple_arch *arch = apple_arch_by_number(cpu, (uint32_t)cursor_uint(&table, 4));
        const uint64_t offset = cursor_uint(&table, size);
        const uint64_t length = cursor_uint(&table, size);
        cursor_bytes(&table, size); /* the alignment */
        if (table.overrun || (is_whole && !span_holds(bytes, offset, length)))
            return bad_input(error, "truncated universal file: copy or build it again");
        slices->items[slices->count] =
            (struct slice){arch ? arch->name : "unknown",
                           span_upto(span_from(bytes, offset), is_whole ? length : 0)};
    }
    return true;
}

void universal_write(struct buffer *out, const struct slices *slices)
{
    enum { ENTRY_SIZE = 20 };
    size_t offset = round_up(HEADER_SIZE + ENTRY_SIZE * slices->count, ALIGNMENT);
    buffer_add_text(out, FAT_MAGIC);
    buffer_add_uint(out, 4, true, slices->count);
    for (const struct slice *slice = slices->items; slice < slices->items + slices->count;
         slice++) {
        const struct apple_arch *arch = apple_arch_by_name(span_of(slice->arch));
        const uint64_t entry[] = {arch->cpu, arch->subtype, offset, slice->bytes.size,
                                  LOG_ALIGNMENT};
        for (size_t i = 0; i < COUNT_OF(entry); i++)
            buffer_add_uint(out, 4, true, entry[i]);
        offset += round_up(slice->bytes.size, ALIGNMENT);
    }
    for (size_t i = 0; i < slices->count; i++) {
        buffer_add_zeros(out, round_up(out->count, ALIGNMENT) - out->count);
        buffer_add(out, slices->items[i].bytes.data, slices->items[i].bytes.size);
    }
}
