#include "format/elf/packed.h"

#include "format/elf/tables.h"

static Elf64_Rela *allocate(struct relocation_table *table, uint64_t count, uint64_t most,
                            bool has_addends, zti_error *error)
{
    if (count > most) {
        (void)damaged(error, "it claims more packed relocations than it has room for");
        return nullptr;
    }
    table->unpacked = calloc((size_t)count + 1, sizeof(Elf64_Rela));
    if (!table->unpacked) {
        (void)no_memory(error);
        return nullptr;
    }
    table->entries = table->unpacked;
    table->count = (size_t)count;
    table->words = 3;
    table->format = INFO_64;
    table->has_addends = has_addends;
    return table->unpacked;
}

static bool finished(const struct cursor *in, zti_error *error)
{
    return !in->overrun || damaged(error, "its packed relocations are cut short");
}

/*
 * CREL: a header of count, addend bit and shift. Each entry is a step in offset, whose low bits
 * say which of symbol, type and addend follow as differences.
 */
bool unpack_crel(struct relocation_table *table, struct span bytes, zti_error *error)
{
    enum { NEW_SYMBOL = 1, NEW_TYPE = 2, NEW_ADDEND = 4, HAS_ADDENDS = 4, SHIFT_MASK = 3 };
    struct cursor in = {.rest = bytes};
    const uint64_t header = cursor_uleb(&in);
    Elf64_Rela *out = allocate(table, header >> 3, bytes.size, header & HAS_ADDENDS, error);
    if (!out)
        return false;
    const unsigned flag_bits = table->has_addends ? 3 : 2;
    uint64_t offset = 0;
    uint64_t addend = 0;
    uint32_t symbol = 0;
    uint32_t type = 0;
    for (size_t i = 0; i < table->count; i++) {
        /* The step and its flags can take 67 bits, so the first byte is read apart. */
        const uint64_t first = cursor_uint(&in, 1);
        offset += (first & 0x7f) >> flag_bits;
        offset += first & 0x80 ? cursor_uleb(&in) << (7 - flag_bits) : 0;
        symbol += first & NEW_SYMBOL ? (uint32_t)cursor_sleb(&in) : 0;
        type += first & NEW_TYPE ? (uint32_t)cursor_sleb(&in) : 0;
        addend += table->has_addends && (first & NEW_ADDEND) ? cursor_sleb(&in) : 0;
        out[i] = (Elf64_Rela){offset << (header & SHIFT_MASK), ELF64_R_INFO(symbol, type),
                              (int64_t)addend};
    }
    return finished(&in, error);
}

/* APS2: groups of entries, each with flags for the fields that its members share. */
bool unpack_android(const struct elf_image *image, struct relocation_table *table,
                    struct span bytes, bool has_addends, zti_error *error)
{
    enum { SAME_INFO = 1, SAME_STEP = 2, SAME_ADDEND = 4, WITH_ADDEND = 8 };
    struct cursor in = {.rest = bytes};
    if (!span_is(cursor_bytes(&in, 4), "APS2"))
        return bad_input(error, "Android's packed relocations in a format other than APS2");
    /* An entry can take no bytes here, but it relocates a word that the file must hold. */
    const uint64_t most = image->base.bytes.size / word_size(image);
    Elf64_Rela *out = allocate(table, cursor_sleb(&in), most, has_addends, error);
    if (!out)
        return false;
    uint64_t offset = cursor_sleb(&in);
    uint64_t addend = 0;
    for (size_t i = 0; i < table->count && !in.overrun;) {
        const uint64_t size = cursor_sleb(&in);
        const uint64_t flags = cursor_sleb(&in);
        const uint64_t step = flags & SAME_STEP ? cursor_sleb(&in) : 0;
        uint64_t info = flags & SAME_INFO ? cursor_sleb(&in) : 0;
        if (!(flags & WITH_ADDEND))
            addend = 0;
        else if (flags & SAME_ADDEND)
            addend += cursor_sleb(&in);
        in.overrun |= size > table->count - i;
        for (uint64_t member = 0; member < size && !in.overrun; member++) {
            offset += flags & SAME_STEP ? step : cursor_sleb(&in);
            info = flags & SAME_INFO ? info : cursor_sleb(&in);
            addend += (flags & (WITH_ADDEND | SAME_ADDEND)) == WITH_ADDEND ? cursor_sleb(&in) : 0;
            const uint64_t wide_info =
                is_64(image) ? info : ELF64_R_INFO(ELF32_R_SYM((uint32_t)info), ELF32_R_TYPE(info));
            out[i++] = (Elf64_Rela){offset, wide_info, (int64_t)addend};
        }
    }
    return finished(&in, error);
}
