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

struct job {
    const struct object *object;
    unsigned word;
    struct buffer parts[PART_COUNT];
};

static void add_uint(struct buffer *out, unsigned size, uint64_t value)
{
    buffer_add_uint(out, size, false, value);
}

static void add_name_field(struct buffer *out, const char *name)
{
    buffer_add_text(out, name);
    buffer_add_zeros(out, NAME_FIELD_SIZE - strlen(name));
}

static void add_symbol(struct job *job, const char *name, unsigned type, unsigned section,
                       uint64_t address)
{
    struct buffer *symbols = &job->parts[SYMBOLS];
    struct buffer *strings = &job->parts[STRINGS];
    add_uint(symbols, 4, strings->count);
    add_uint(symbols, 1, type | N_EXT);
    add_uint(symbols, 1, section);
    add_uint(symbols, 2, section && !job->object->strong ? N_WEAK_DEF : 0);
    add_uint(symbols, job->word, address);
    buffer_add_text(strings, "_");
    buffer_add(strings, name, strlen(name) + 1);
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

static void add_relocation(struct job *job, size_t address, const struct fixup *fixup)
{
    const struct object *object = job->object;
    const size_t imports = object->imports.count;
    /* The table has the definitions first. */
    const size_t symbol = fixup->symbol < imports ? object->definition_count + fixup->symbol
                                                  : fixup->symbol - imports;
    const uint64_t type =
        is_signed(object, fixup) ? ARM64_RELOC_AUTHENTICATED_POINTER : RELOC_UNSIGNED;
    const uint64_t log_size = job->word == 8 ? 3 : 2;
    const uint64_t external = 1;
    add_uint(&job->parts[RELOCATIONS], 4, address);
    add_uint(&job->parts[RELOCATIONS], 4, type << 28 | external << 27 | log_size << 25 | symbol);
}

static void add_definition(struct job *job, const struct definition *definition,
                           size_t names_address)
{
    const bool is_name = !definition->fixup_count;
    struct buffer *bytes = &job->parts[is_name ? NAME_BYTES : OBJECT_BYTES];
    const size_t offset = bytes->count;
    add_symbol(job, definition->symbol, N_SECT | (job->object->hidden ? N_PEXT : 0U),
               is_name ? NAMES : OBJECTS, is_name ? names_address + offset : offset);
    buffer_add(bytes, definition->bytes.data, definition->bytes.size);
    for (unsigned i = 0; !bytes->failed && i < definition->fixup_count; i++) {
        const struct fixup *fixup = &definition->fixups[i];
        store_uint(bytes->items + offset + fixup->offset, job->word, false,
                   word_of(job->object, fixup));
        add_relocation(job, offset + fixup->offset, fixup);
    }
}

static void fill_parts(struct job *job)
{
    const struct object *object = job->object;
    size_t names_address = 0;
    for (size_t i = 0; i < object->definition_count; i++)
        names_address += object->definitions[i].fixup_count ? object->definitions[i].bytes.size : 0;
    buffer_add(&job->parts[STRINGS], OUR_MARK, sizeof OUR_MARK);
    for (size_t i = 0; i < object->definition_count; i++)
        add_definition(job, &object->definitions[i], names_address);
    for (size_t i = 0; i < object->imports.count; i++)
        add_symbol(job, object->imports.items[i], N_UNDF, 0, 0);
}

static size_t padded(const struct job *job, size_t size)
{
    return size + -size % job->word;
}

/* From the start of the first part. */
static size_t offset_of(const struct job *job, enum part part)
{
    size_t offset = 0;
    for (enum part each = OBJECT_BYTES; each < part; each++)
        offset += padded(job, job->parts[each].count);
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
    add_uint(out, 4, version_command(target));
    add_uint(out, 4, version_size(target));
    if (names_platform)
        add_uint(out, 4, target->platform);
    add_uint(out, 4, apple_minimum(target));
    buffer_add_zeros(out, names_platform ? 8 : 4); /* no SDK, and no tools */
}

static void add_section(struct buffer *out, const struct job *job, unsigned number, size_t start)
{
    const enum part part = number == NAMES ? NAME_BYTES : OBJECT_BYTES;
    const size_t relocations =
        number == OBJECTS ? job->parts[RELOCATIONS].count / RELOCATION_SIZE : 0;
    add_name_field(out, number == TEXT ? "__text" : "__const");
    add_name_field(out, number == OBJECTS ? "__DATA" : "__TEXT");
    add_uint(out, job->word, offset_of(job, part));
    add_uint(out, job->word, number == TEXT ? 0 : job->parts[part].count);
    add_uint(out, 4, start + offset_of(job, part));
    add_uint(out, 4, number != OBJECTS ? 0 : job->word == 8 ? 3 : 2);
    add_uint(out, 4, relocations ? start + offset_of(job, RELOCATIONS) : 0);
    add_uint(out, 4, relocations);
    add_uint(out, 4, number == TEXT ? S_ATTR_PURE_INSTRUCTIONS : 0);
    buffer_add_zeros(out, 4 + job->word);
}

static size_t segment_size(const struct job *job)
{
    return 40 + 4 * job->word + SECTION_COUNT * (56 + 3 * job->word);
}

static void add_segment(struct buffer *out, const struct job *job, size_t start)
{
    enum { READ_WRITE_EXECUTE = 7 };
    const size_t size = offset_of(job, NAME_BYTES) + job->parts[NAME_BYTES].count;
    add_uint(out, 4, job->word == 8 ? LC_SEGMENT_64 : LC_SEGMENT);
    add_uint(out, 4, segment_size(job));
    buffer_add_zeros(out, NAME_FIELD_SIZE + job->word); /* no name, and no address */
    add_uint(out, job->word, size);
    add_uint(out, job->word, start);
    add_uint(out, job->word, size);
    add_uint(out, 4, READ_WRITE_EXECUTE);
    add_uint(out, 4, READ_WRITE_EXECUTE);
    add_uint(out, 4, SECTION_COUNT);
    add_uint(out, 4, 0);
    for (unsigned number = TEXT; number <= SECTION_COUNT; number++)
        add_section(out, job, number, start);
}

static void add_tables(struct buffer *out, const struct job *job, size_t start)
{
    const size_t defined = job->object->definition_count;
    const size_t imported = job->object->imports.count;
    const size_t fields[] = {LC_SYMTAB, SYMTAB_COMMAND_SIZE, start + offset_of(job, SYMBOLS),
                             defined + imported, start + offset_of(job, STRINGS),
                             padded(job, job->parts[STRINGS].count), LC_DYSYMTAB,
                             DYSYMTAB_COMMAND_SIZE,
                             /* The first and the count of the local, defined and undefined. */
                             0, 0, 0, defined, defined, imported};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        add_uint(out, 4, fields[i]);
    buffer_add_zeros(out, SYMTAB_COMMAND_SIZE + DYSYMTAB_COMMAND_SIZE - 4 * COUNT_OF(fields));
}

static void add_header_and_commands(struct buffer *out, const struct job *job)
{
    const zti_target *target = job->object->target;
    const size_t commands =
        segment_size(job) + version_size(target) + SYMTAB_COMMAND_SIZE + DYSYMTAB_COMMAND_SIZE;
    const size_t start = 24 + job->word + commands;
    add_uint(out, 4, job->word == 8 ? MH_MAGIC_64 : MH_MAGIC);
    add_uint(out, 4, apple_arch_of(target)->cpu);
    add_uint(out, 4, target->variant);
    add_uint(out, 4, MH_OBJECT);
    add_uint(out, 4, version_size(target) ? 4 : 3);
    add_uint(out, 4, commands);
    add_uint(out, job->word, MH_SUBSECTIONS_VIA_SYMBOLS);
    add_segment(out, job, start);
    if (version_size(target))
        add_version(out, target);
    add_tables(out, job, start);
}

bool macho_write_object(struct buffer *out, const struct object *object, zti_error *error)
{
    struct job job = {object, target_pointer_size(object->target)};
    fill_parts(&job);
    add_header_and_commands(out, &job);
    for (struct buffer *part = job.parts; part < job.parts + PART_COUNT; part++) {
        buffer_add(out, part->count ? part->items : "", part->count);
        buffer_add_zeros(out, padded(&job, part->count) - part->count);
        out->failed |= part->failed;
        free(part->items);
    }
    return !out->failed || no_memory(error);
}
