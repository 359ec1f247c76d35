/*
 * The object has the shape that Clang gives it. Mach-O has no section for each symbol, and no
 * COMDAT: the linker cuts sections apart at their symbols, and merges the weak ones by name.
 */
#include "format/macho/write_object.h"

#include "abi/apple.h"
#include "format/macho/constants.h"

#include <stdlib.h>

enum { TEXT = 1, OBJECTS, NAMES, SECTION_COUNT = NAMES };
enum { SYMTAB_COMMAND_SIZE = 24, DYSYMTAB_COMMAND_SIZE = 80 };

/* The parts that follow the load commands, in their order. */
enum part { OBJECT_BYTES, NAME_BYTES, RELOCATIONS, SYMBOLS, STRINGS, PART_COUNT };

struct writer {
    const struct object *object;
    unsigned word;
    struct buffer parts[PART_COUNT];
};

struct new_section {
    const char *segment, *name;
    size_t address, size, relocation_count;
    unsigned log_alignment;
    uint32_t flags;
};

static unsigned log_word(const struct writer *writer)
{
    return writer->word == 8 ? 3 : 2;
}

static void add_symbol(struct writer *writer, const char *name, unsigned type, unsigned section,
                       uint64_t address)
{
    struct buffer *symbols = &writer->parts[SYMBOLS];
    struct buffer *strings = &writer->parts[STRINGS];
    buffer_add_le(symbols, 4, strings->count);
    buffer_add_le(symbols, 1, type | N_EXT);
    buffer_add_le(symbols, 1, section);
    buffer_add_le(symbols, 2, section && !writer->object->strong ? N_WEAK_DEF : 0);
    buffer_add_le(symbols, writer->word, address);
    buffer_add_text(strings, "_");
    buffer_add_string(strings, name);
}

static bool is_signed(const struct object *object, const struct fixup *fixup)
{
    return fixup->role == FIXUP_VPTR && object->target->signed_vptrs;
}

/* The addend lies in the word, beside what else the pointer is to carry. */
static uint64_t word_of(const struct object *object, const struct fixup *fixup)
{
    const zti_target *target = object->target;
    const uint64_t addend = (uint64_t)fixup->addend;
    const uint64_t signing =
        target->markings.hardening ? target->markings.hardening : SIGNING_KEY_DA;
    if (is_signed(object, fixup))
        return UINT64_C(1) << 63 | signing << SIGNING_SHIFT | addend;
    const bool may_have_copies = !object->strong && !object->hidden;
    return fixup->role == FIXUP_NAME && may_have_copies && target_tags_names(target)
               ? addend | NON_UNIQUE_BIT
               : addend;
}

static void add_relocation(struct writer *writer, size_t address, const struct fixup *fixup)
{
    const struct object *object = writer->object;
    const size_t imports = object->imports.count;
    /* The table has the definitions first. */
    const size_t symbol = fixup->symbol < imports ? object->definition_count + fixup->symbol
                                                  : fixup->symbol - imports;
    const uint64_t type =
        is_signed(object, fixup) ? ARM64_RELOC_AUTHENTICATED_POINTER : RELOC_UNSIGNED;
    const uint64_t log_size = log_word(writer);
    const uint64_t external = 1;
    buffer_add_le(&writer->parts[RELOCATIONS], 4, address);
    buffer_add_le(&writer->parts[RELOCATIONS], 4,
                  type << 28 | external << 27 | log_size << 25 | symbol);
}

static void add_definition(struct writer *writer, const struct definition *definition,
                           size_t names_address)
{
    const bool is_name = !definition->fixup_count;
    struct buffer *bytes = &writer->parts[is_name ? NAME_BYTES : OBJECT_BYTES];
    const size_t offset = bytes->count;
    add_symbol(writer, definition->symbol, N_SECT | (writer->object->hidden ? N_PEXT : 0U),
               is_name ? NAMES : OBJECTS, is_name ? names_address + offset : offset);
    buffer_add(bytes, definition->bytes.data, definition->bytes.size);
    for (unsigned i = 0; !bytes->failed && i < definition->fixup_count; i++) {
        const struct fixup *fixup = &definition->fixups[i];
        store_uint(bytes->items + offset + fixup->offset, writer->word, false,
                   word_of(writer->object, fixup));
        add_relocation(writer, offset + fixup->offset, fixup);
    }
}

static void fill_parts(struct writer *writer)
{
    const struct object *object = writer->object;
    size_t names_address = 0;
    for (size_t i = 0; i < object->definition_count; i++)
        names_address += object->definitions[i].fixup_count ? object->definitions[i].bytes.size : 0;
    buffer_add(&writer->parts[STRINGS], OUR_MARK, sizeof OUR_MARK);
    for (size_t i = 0; i < object->definition_count; i++)
        add_definition(writer, &object->definitions[i], names_address);
    for (size_t i = 0; i < object->imports.count; i++)
        add_symbol(writer, object->imports.items[i], N_UNDF, 0, 0);
}

/* From the start of the first part. */
static size_t offset_of(const struct writer *writer, enum part part)
{
    size_t offset = 0;
    for (enum part each = OBJECT_BYTES; each < part; each++)
        offset += round_up(writer->parts[each].count, writer->word);
    return offset;
}

/* Releases from before LC_BUILD_VERSION have a command for each platform. */
static uint32_t version_command(const zti_target *target)
{
    static const struct {
        uint32_t command, before;
    } older[PLATFORM_COUNT] = {
        [MACOS] = {LC_VERSION_MIN_MACOSX, RELEASE(10, 14)},
        [IOS] = {LC_VERSION_MIN_IPHONEOS, RELEASE(12, 0)},
        [IOS_SIMULATOR] = {LC_VERSION_MIN_IPHONEOS, RELEASE(12, 0)},
        [TVOS] = {LC_VERSION_MIN_TVOS, RELEASE(12, 0)},
        [TVOS_SIMULATOR] = {LC_VERSION_MIN_TVOS, RELEASE(12, 0)},
        [WATCHOS] = {LC_VERSION_MIN_WATCHOS, RELEASE(5, 0)},
        [WATCHOS_SIMULATOR] = {LC_VERSION_MIN_WATCHOS, RELEASE(5, 0)},
    };
    return apple_minimum(target) < older[target->platform].before ? older[target->platform].command
                                                                  : LC_BUILD_VERSION;
}

static size_t version_size(const zti_target *target)
{
    return !apple_minimum(target) ? 0 : version_command(target) == LC_BUILD_VERSION ? 24 : 16;
}

static void add_version(struct buffer *out, const zti_target *target)
{
    const bool names_platform = version_command(target) == LC_BUILD_VERSION;
    buffer_add_le(out, 4, version_command(target));
    buffer_add_le(out, 4, version_size(target));
    if (names_platform)
        buffer_add_le(out, 4, target->platform);
    buffer_add_le(out, 4, apple_minimum(target));
    buffer_add_zeros(out, names_platform ? 8 : 4); /* no SDK, and no tools */
}

/* `start` is where the first part lies in the file. */
static void add_section(struct buffer *out, const struct writer *writer, size_t start,
                        struct new_section section)
{
    buffer_add_padded(out, span_of(section.name), NAME_FIELD_SIZE);
    buffer_add_padded(out, span_of(section.segment), NAME_FIELD_SIZE);
    buffer_add_le(out, writer->word, section.address);
    buffer_add_le(out, writer->word, section.size);
    buffer_add_le(out, 4, start + section.address);
    buffer_add_le(out, 4, section.log_alignment);
    buffer_add_le(out, 4, section.relocation_count ? start + offset_of(writer, RELOCATIONS) : 0);
    buffer_add_le(out, 4, section.relocation_count);
    buffer_add_le(out, 4, section.flags);
    buffer_add_zeros(out, 4 + writer->word); /* reserved */
}

static size_t segment_size(const struct writer *writer)
{
    return 40 + 4 * writer->word + SECTION_COUNT * (56 + 3 * writer->word);
}

static void add_segment(struct buffer *out, const struct writer *writer, size_t start)
{
    enum { READ_WRITE_EXECUTE = 7 };
    const struct buffer *parts = writer->parts;
    const struct new_section sections[] = {
        [TEXT] = {"__TEXT", "__text", .flags = S_ATTR_PURE_INSTRUCTIONS},
        [OBJECTS] = {"__DATA", "__const", offset_of(writer, OBJECT_BYTES),
                     parts[OBJECT_BYTES].count, parts[RELOCATIONS].count / RELOCATION_SIZE,
                     log_word(writer)},
        [NAMES] = {"__TEXT", "__const", offset_of(writer, NAME_BYTES), parts[NAME_BYTES].count},
    };
    const size_t size = sections[NAMES].address + sections[NAMES].size;
    buffer_add_le(out, 4, writer->word == 8 ? LC_SEGMENT_64 : LC_SEGMENT);
    buffer_add_le(out, 4, segment_size(writer));
    buffer_add_zeros(out, NAME_FIELD_SIZE + writer->word); /* no name, and no address */
    buffer_add_le(out, writer->word, size);
    buffer_add_le(out, writer->word, start);
    buffer_add_le(out, writer->word, size);
    buffer_add_le(out, 4, READ_WRITE_EXECUTE);
    buffer_add_le(out, 4, READ_WRITE_EXECUTE);
    buffer_add_le(out, 4, SECTION_COUNT);
    buffer_add_le(out, 4, 0); /* no flags */
    for (unsigned number = TEXT; number <= SECTION_COUNT; number++)
        add_section(out, writer, start, sections[number]);
}

static void add_tables(struct buffer *out, const struct writer *writer, size_t start)
{
    const size_t defined = writer->object->definition_count;
    const size_t imported = writer->object->imports.count;
    const size_t fields[] = {LC_SYMTAB, SYMTAB_COMMAND_SIZE, start + offset_of(writer, SYMBOLS),
                             defined + imported, start + offset_of(writer, STRINGS),
                             round_up(writer->parts[STRINGS].count, writer->word), LC_DYSYMTAB,
                             DYSYMTAB_COMMAND_SIZE,
                             /* The first and the count of the local, defined and undefined. */
                             0, 0, 0, defined, defined, imported};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        buffer_add_le(out, 4, fields[i]);
    buffer_add_zeros(out, SYMTAB_COMMAND_SIZE + DYSYMTAB_COMMAND_SIZE - 4 * COUNT_OF(fields));
}

static void add_header_and_commands(struct buffer *out, const struct writer *writer)
{
    const zti_target *target = writer->object->target;
    const size_t commands =
        segment_size(writer) + version_size(target) + SYMTAB_COMMAND_SIZE + DYSYMTAB_COMMAND_SIZE;
    const size_t start = 24 + writer->word + commands;
    buffer_add_le(out, 4, writer->word == 8 ? MH_MAGIC_64 : MH_MAGIC);
    buffer_add_le(out, 4, apple_arch_of(target)->cpu);
    buffer_add_le(out, 4, target->variant);
    buffer_add_le(out, 4, MH_OBJECT);
    buffer_add_le(out, 4, version_size(target) ? 4 : 3);
    buffer_add_le(out, 4, commands);
    buffer_add_le(out, writer->word, MH_SUBSECTIONS_VIA_SYMBOLS);
    add_segment(out, writer, start);
    if (version_size(target))
        add_version(out, target);
    add_tables(out, writer, start);
}

bool macho_write_object(struct buffer *out, const struct object *object, zti_error *error)
{
    struct writer writer = {object, target_pointer_size(object->target)};
    fill_parts(&writer);
    add_header_and_commands(out, &writer);
    for (struct buffer *part = writer.parts; part < writer.parts + PART_COUNT; part++) {
        buffer_add_zeros(part, round_up(part->count, writer.word) - part->count);
        buffer_add_part(out, part);
    }
    return !out->failed || no_memory(error);
}
