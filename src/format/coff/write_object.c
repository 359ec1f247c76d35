/*
 * The object has the shape that GCC gives it: a COMDAT section for each symbol. The static runtime
 * may define the same one, and to merge the two, GNU ld wants the section's name and padded size to
 * be the same, and lld the size before padding.
 *
 * The runtime's vtables are referred to plainly. The linker imports them if they are in a DLL.
 */
#include "format/coff/write_object.h"

#include "format/coff/layout.h"
#include "format/coff/machines.h"

#include <stdio.h>
#include <stdlib.h>

enum { SELECT_ANY = 2, LONGEST_NAME_OFFSET = 9999999, STRINGS_HEADER_SIZE = 4 };

/* The source's name, and its auxiliary record; then the imports; then three for each definition. */
enum { FIRST_IMPORT = 2, ENTRIES_PER_DEFINITION = 3 };

struct writer {
    const struct object *object;
    const struct coff_machine *machine;
    size_t contents_start;
    struct buffer sections, contents, symbols, strings;
};

struct new_section {
    const char *name; /* as in its header */
    uint32_t flags;
    size_t size, offset;
    unsigned relocation_count; /* they follow the contents */
};

static size_t add_string(struct writer *writer, const char *prefix, const char *name)
{
    const size_t offset = STRINGS_HEADER_SIZE + writer->strings.count;
    buffer_add_text(&writer->strings, prefix);
    buffer_add_string(&writer->strings, name);
    return offset;
}

/* All but the name, which comes first. */
static void end_symbol(struct writer *writer, uint32_t value, int section,
                       enum storage_class storage_class, unsigned aux_count)
{
    buffer_add_le(&writer->symbols, 4, value);
    buffer_add_le(&writer->symbols, 2, (uint16_t)section);
    buffer_add_le(&writer->symbols, 2, 0); /* no type */
    buffer_add_le(&writer->symbols, 1, storage_class);
    buffer_add_le(&writer->symbols, 1, aux_count);
}

static void add_long_name(struct writer *writer, size_t offset)
{
    buffer_add_le(&writer->symbols, 4, 0);
    buffer_add_le(&writer->symbols, 4, offset);
}

static void add_external(struct writer *writer, const char *name, int section)
{
    add_long_name(writer, add_string(writer, writer->machine->symbol_prefix, name));
    end_symbol(writer, 0, section, CLASS_EXTERNAL, 0);
}

static void add_section(struct writer *writer, struct new_section section)
{
    struct buffer *out = &writer->sections;
    const size_t offset = writer->contents_start + section.offset;
    buffer_add_padded(out, span_of(section.name), SHORT_NAME_SIZE);
    buffer_add_le(out, 8, 0); /* no address */
    buffer_add_le(out, 4, section.size);
    buffer_add_le(out, 4, offset);
    buffer_add_le(out, 4, section.relocation_count ? offset + section.size : 0);
    buffer_add_le(out, 4, 0); /* no line numbers */
    buffer_add_le(out, 4, section.relocation_count);
    buffer_add_le(out, 4, section.flags);
}

static size_t entry_of(const struct object *object, size_t symbol)
{
    const size_t imports = object->imports.count;
    return FIRST_IMPORT + (symbol < imports
                               ? symbol
                               : imports + ENTRIES_PER_DEFINITION * (symbol - imports + 1) - 1);
}

static void add_contents(struct writer *writer, const struct definition *definition, size_t size)
{
    struct buffer *out = &writer->contents;
    const size_t start = out->count;
    buffer_add_padded(out, definition->bytes, size);
    for (unsigned i = 0; !out->failed && i < definition->fixup_count; i++) {
        const struct fixup *fixup = &definition->fixups[i];
        store_uint(out->items + start + fixup->offset, target_pointer_size(writer->object->target),
                   false, (uint64_t)fixup->addend);
        buffer_add_le(out, 4, fixup->offset);
        buffer_add_le(out, 4, entry_of(writer->object, fixup->symbol));
        buffer_add_le(out, 2, writer->machine->pointer_relocation);
    }
}

static uint32_t flags_of(const struct object *object, const struct definition *definition)
{
    uint32_t flags = SECTION_DATA | SECTION_READABLE | SECTION_ALIGNED_1;
    for (unsigned alignment = 1; alignment < definition->alignment; alignment *= 2)
        flags += SECTION_ALIGNED_1;
    /* Strong symbols are asked for so that a second definition is an error, not merged away. */
    return object->strong ? flags : flags | SECTION_COMDAT;
}

static void add_definition(struct writer *writer, const struct definition *definition, int number)
{
    const size_t size = round_up(definition->bytes.size, writer->machine->section_padding);
    const size_t name_offset = add_string(writer, CONSTANT_SECTION, definition->symbol);
    char name[SHORT_NAME_SIZE + 1];
    snprintf(name, sizeof name, "/%zu", name_offset % (LONGEST_NAME_OFFSET + 1));
    add_section(writer, (struct new_section){name, flags_of(writer->object, definition), size,
                                             writer->contents.count, definition->fixup_count});
    add_contents(writer, definition, size);

    add_long_name(writer, name_offset);
    end_symbol(writer, 0, number, CLASS_STATIC, 1);
    buffer_add_le(&writer->symbols, 4, definition->bytes.size);
    buffer_add_le(&writer->symbols, 2, definition->fixup_count);
    buffer_add_le(&writer->symbols, 8, 0); /* no line numbers, checksum or associated section */
    buffer_add_le(&writer->symbols, 4, writer->object->strong ? 0 : SELECT_ANY);
    add_external(writer, definition->symbol, number);
}

/* COFF has no visibility. This keeps them out of a DLL that exports everything, as Clang does. */
static void add_exclusions(struct writer *writer)
{
    const size_t start = writer->contents.count;
    for (size_t i = 0; i < writer->object->definition_count; i++)
        buffer_format(&writer->contents, " -" EXCLUDE_DIRECTIVE "%s",
                      writer->object->definitions[i].symbol);
    add_section(writer,
                (struct new_section){DIRECTIVES_SECTION,
                                     SECTION_FOR_LINKER | SECTION_REMOVED | SECTION_ALIGNED_1,
                                     writer->contents.count - start, start});
}

static void add_everything(struct writer *writer)
{
    enum { HAS_SAFE_HANDLERS = 1 };
    const struct object *object = writer->object;
    buffer_add_padded(&writer->symbols, span_of(".file"), SHORT_NAME_SIZE);
    end_symbol(writer, 0, FOR_DEBUGGER, CLASS_FILE, 1);
    buffer_add_padded(&writer->symbols, span_of(OUR_SOURCE_NAME), SYMBOL_SIZE);
    for (size_t i = 0; i < object->imports.count; i++)
        add_external(writer, object->imports.items[i], UNDEFINED);
    for (size_t i = 0; i < object->definition_count; i++)
        add_definition(writer, &object->definitions[i], (int)i + 1);
    if (object->hidden)
        add_exclusions(writer);
    /* Without this, one object turns off SafeSEH for the whole link. */
    if (writer->machine->processor == I386) {
        buffer_add_padded(&writer->symbols, span_of(FEATURES_SYMBOL), SHORT_NAME_SIZE);
        end_symbol(writer, HAS_SAFE_HANDLERS, ABSOLUTE, CLASS_STATIC, 0);
    }
}

bool coff_write_object(struct buffer *out, const struct object *object, zti_error *error)
{
    const size_t section_count = object->definition_count + object->hidden;
    struct writer writer = {object, coff_machine_of(object->target),
                            FILE_HEADER_SIZE + section_count * SECTION_HEADER_SIZE};
    add_everything(&writer);
    buffer_add_le(out, 2, writer.machine->number);
    buffer_add_le(out, 2, section_count);
    buffer_add_le(out, 4, 0); /* no time, so that the same types give the same bytes */
    buffer_add_le(out, 4, writer.contents_start + writer.contents.count);
    buffer_add_le(out, 4, writer.symbols.count / SYMBOL_SIZE);
    buffer_add_le(out, 4, 0); /* no optional header, and no flags */
    buffer_add_part(out, &writer.sections);
    buffer_add_part(out, &writer.contents);
    buffer_add_part(out, &writer.symbols);
    buffer_add_le(out, 4, STRINGS_HEADER_SIZE + writer.strings.count);
    const bool fits = section_count <= MOST_SECTIONS && writer.strings.count <= LONGEST_NAME_OFFSET;
    buffer_add_part(out, &writer.strings);
    if (!fits)
        return bad_argument(error, "too many types for one COFF object; write an archive (.a)");
    return !out->failed || no_memory(error);
}
