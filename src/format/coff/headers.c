#include "format/coff/headers.h"

enum { DOS_HEADER_SIZE = 64, SIGNATURE_POINTER = 60, SIGNATURE_SIZE = 4, FLAG_DLL = 0x2000 };

#define cut_short(error) bad_input(error, "truncated PE/COFF file: copy or build it again")

static enum header_form form_of_anonymous(struct span start)
{
    enum { VERSION = 4, CLASS_ID = 12 };
    static const char big_object[] =
        "\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8";
    if (start.size < VERSION + 2 || load16(start.data + VERSION) == 0)
        return HEADER_SHORT_IMPORT;
    return span_starts(span_from(start, CLASS_ID), big_object) ? HEADER_BIG_OBJECT
                                                               : HEADER_ANONYMOUS;
}

enum header_form coff_form_of(struct span start)
{
    /* The marks are short enough to begin a text, which has no NUL. */
    const struct span first = span_upto(start, DOS_HEADER_SIZE);
    if (first.size < 4 || !memchr(first.data, '\0', first.size))
        return HEADER_NONE;
    if (span_starts(start, "MZ"))
        return HEADER_LINKED;
    const unsigned machine = load16(start.data);
    if (machine == 0 && load16(start.data + 2) == UINT16_MAX)
        return form_of_anonymous(start);
    enum { OPTIONAL_SIZE = 16 };
    const bool is_plain = start.size >= FILE_HEADER_SIZE && !load16(start.data + OPTIONAL_SIZE);
    return coff_machine_by_number(machine) || (is_plain && coff_other_machine(machine))
               ? HEADER_OBJECT
               : HEADER_NONE;
}

static bool read_usual(struct span bytes, struct coff_header *header, zti_error *error)
{
    struct cursor in = {bytes};
    header->machine = (unsigned)cursor_uint(&in, 2);
    header->section_count = (uint32_t)cursor_uint(&in, 2);
    cursor_bytes(&in, 4); /* the time */
    header->symbol_offset = (uint32_t)cursor_uint(&in, 4);
    header->symbol_count = (uint32_t)cursor_uint(&in, 4);
    const uint64_t optional_size = cursor_uint(&in, 2);
    header->is_dll = cursor_uint(&in, 2) & FLAG_DLL;
    header->optional = span_upto(in.rest, optional_size);
    header->rest = span_from(in.rest, optional_size);
    return !in.overrun || cut_short(error);
}

static bool read_linked(struct span bytes, struct coff_header *header, zti_error *error)
{
    if (bytes.size < DOS_HEADER_SIZE)
        return cut_short(error);
    const struct span rest = span_from(bytes, load32(bytes.data + SIGNATURE_POINTER));
    if (rest.size < SIGNATURE_SIZE || memcmp(rest.data, "PE\0\0", SIGNATURE_SIZE) != 0)
        return bad_input(error, "a DOS program, or a PE file whose header is missing");
    return read_usual(span_from(rest, SIGNATURE_SIZE), header, error);
}

static bool read_anonymous(struct span bytes, struct coff_header *header, zti_error *error)
{
    enum { MACHINE = 6, SECTION_COUNT = 44, SYMBOL_OFFSET = 48, SYMBOL_COUNT = 52 };
    const bool is_big = header->form == HEADER_BIG_OBJECT;
    const size_t size = is_big ? BIG_HEADER_SIZE : SHORT_IMPORT_SIZE;
    if (bytes.size < size)
        return cut_short(error);
    header->machine = load16(bytes.data + MACHINE);
    header->rest = span_from(bytes, size);
    if (is_big) {
        header->section_count = load32(bytes.data + SECTION_COUNT);
        header->symbol_offset = load32(bytes.data + SYMBOL_OFFSET);
        header->symbol_count = load32(bytes.data + SYMBOL_COUNT);
    }
    return true;
}

bool coff_read_header(struct span bytes, struct coff_header *header, zti_error *error)
{
    *header = (struct coff_header){coff_form_of(bytes)};
    return header->form == HEADER_LINKED   ? read_linked(bytes, header, error)
           : header->form == HEADER_OBJECT ? read_usual(bytes, header, error)
                                           : read_anonymous(bytes, header, error);
}

static struct directory directory_at(struct span table, size_t number)
{
    struct cursor in = {span_from(table, number * sizeof(struct directory))};
    const uint32_t address = (uint32_t)cursor_uint(&in, 4);
    const uint32_t size = (uint32_t)cursor_uint(&in, 4);
    return address ? (struct directory){address, size} : (struct directory){};
}

bool coff_read_optional_header(struct coff_image *image, struct span optional, zti_error *error)
{
    enum { MAGIC_32 = 0x10b, MAGIC_64 = 0x20b, BASE_END = 32, SIZES_START = 72 };
    enum { EXPORTS = 0, IMPORTS = 1, BASE_RELOCATIONS = 5 };
    const unsigned word = coff_word_size(image);
    /* Four sizes of the stack and the heap, and the loader's flags. */
    const size_t count_offset = SIZES_START + 4 * (size_t)word + 4;
    if (!span_holds(optional, count_offset, 4))
        return cut_short(error);
    if (load16(optional.data) != (word == 8 ? MAGIC_64 : MAGIC_32))
        return damaged(error, "its word size is not its processor's");
    image->load_address = load_uint(optional.data + BASE_END - word, word, false);
    if (image->load_address > UINT64_MAX - (UINT64_C(1) << 34))
        return damaged(error, "it would run past the end of memory");
    const uint64_t count = load32(optional.data + count_offset);
    const struct span table =
        span_upto(span_from(optional, count_offset + 4), count * sizeof(struct directory));
    image->export_table = directory_at(table, EXPORTS);
    image->import_table = directory_at(table, IMPORTS);
    image->base_relocation_table = directory_at(table, BASE_RELOCATIONS);
    image->base.relocates_code =
        image->machine->processor == I386 && image->base_relocation_table.size;
    return true;
}
