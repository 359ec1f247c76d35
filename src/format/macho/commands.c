#include "format/macho/commands.h"

#include "abi/apple.h"
#include "base/str.h"

#define truncated(error) bad_input(error, "truncated Mach-O file: copy or build it again")

struct reader {
    struct macho_image *image;
    struct arena *arena; /* outlives the image */
    struct span command;
    struct cursor fields; /* of the command, past its number and size */
    enum platform platform;
    uint32_t release;
    VEC(struct dependency) dependencies;
    string_vec run_paths;
    zti_error *error;
};

static uint32_t take32(struct reader *reader)
{
    return (uint32_t)cursor_uint(&reader->fields, 4);
}

static uint64_t take_word(struct reader *reader)
{
    return cursor_uint(&reader->fields, reader->image->word);
}

static struct span take_name(struct reader *reader)
{
    const struct span field = cursor_bytes(&reader->fields, NAME_FIELD_SIZE);
    return span_upto(field, strnlen(field.data, field.size));
}

static bool part_of_file(const struct reader *reader, uint64_t offset, uint64_t size,
                         struct span *part)
{
    const struct span bytes = reader->image->base.bytes;
    *part = span_upto(span_from(bytes, offset), size);
    return part->size == size || truncated(reader->error);
}

/* An offset, and then a count. */
static bool take_table(struct reader *reader, unsigned item_size, struct span *table)
{
    const uint32_t offset = take32(reader);
    return part_of_file(reader, offset, (uint64_t)take32(reader) * item_size, table);
}

static char section_letter(struct span segment, struct span name)
{
    if (span_is(segment, "__TEXT") && span_is(name, "__text"))
        return 't';
    if (!span_is(segment, "__DATA"))
        return 's';
    return (char)(span_is(name, "__data") ? 'd' : span_is(name, "__bss") ? 'b' : 's');
}

static bool is_table(struct span segment, struct span name, uint32_t type)
{
    return (type != S_REGULAR && type != S_COALESCED) || span_is(segment, "__LD") ||
           span_starts(name, "__objc_") || span_is(name, "__gcc_except_tab") ||
           span_is(name, "__eh_frame") || span_is(name, "__unwind_info") ||
           span_ends(name, "_got") || span_is(name, "__auth_ptr");
}

/* An object's sections share one range of addresses, which its places keep in their lower half. */
static bool add_section_region(struct reader *reader, const struct section *section,
                               uint32_t offset, uint32_t type)
{
    struct image *base = &reader->image->base;
    struct region region = {(uint64_t)base->regions.count << SECTION_SHIFT | section->address,
                            section->size, span_of("")};
    const bool is_zeros =
        type == S_ZEROFILL || type == S_GB_ZEROFILL || type == S_THREAD_LOCAL_ZEROFILL;
    /* No type_info lies in a huge array of zeros, or after one. */
    if (section->address > UINT32_MAX || section->size > UINT32_MAX - section->address) {
        if (!is_zeros)
            return damaged(reader->error, "a section lies beyond 4 GiB");
        region = (struct region){.bytes = span_of("")};
    }
    return (is_zeros || part_of_file(reader, offset, section->size, &region.bytes)) &&
           (VEC_PUSH(&base->regions, region) || no_memory(reader->error));
}

static bool read_section(struct reader *reader)
{
    struct macho_image *image = reader->image;
    const struct span name = take_name(reader);
    const struct span segment = take_name(reader);
    struct section section = {.letter = section_letter(segment, name)};
    section.address = take_word(reader);
    section.size = take_word(reader);
    const uint32_t offset = take32(reader);
    take32(reader); /* the alignment */
    if (!take_table(reader, RELOCATION_SIZE, &section.relocations))
        return false;
    const uint32_t flags = take32(reader);
    cursor_bytes(&reader->fields, 4 + image->word);
    section.holds_code = flags & S_ATTR_PURE_INSTRUCTIONS;
    section.is_table = is_table(segment, name, flags & SECTION_TYPE);
    section.holds_data = !(flags & (S_ATTR_PURE_INSTRUCTIONS | S_ATTR_DEBUG));
    const struct region region = {section.address, section.size,
                                  span_upto(span_from(image->base.bytes, offset), section.size)};
    if (span_is(segment, "__TEXT") && !image_is_object(&image->base)) {
        image->base.code = span_is(name, "__text") ? region : image->base.code;
        image->base.constants = span_is(name, "__const") ? region : image->base.constants;
    }
    if (span_is(name, "upxTEXT"))
        return packed_file(reader->error);
    if (image->sections.count > MOST_SECTIONS)
        return bad_input(reader->error, "past the limit of %d sections", MOST_SECTIONS);
    return (VEC_PUSH(&image->sections, section) || no_memory(reader->error)) &&
           (!image_is_object(&image->base) ||
            add_section_region(reader, &section, offset, flags & SECTION_TYPE));
}

static bool add_segment(struct reader *reader, struct region region, uint64_t offset)
{
    struct macho_image *image = reader->image;
    if (image->segments.count == MOST_SEGMENTS)
        return bad_input(reader->error, "past the limit of %d segments", MOST_SEGMENTS);
    if (region.bytes.size && offset % 4)
        return damaged(reader->error, "a segment is not aligned");
    if (!offset && region.bytes.size)
        image->header_address = region.place;
    region.bytes = span_upto(region.bytes, region.size);
    const struct segment segment = {region.bytes.size ? (size_t)offset : 0};
    return (VEC_PUSH(&image->segments, segment) && VEC_PUSH(&image->base.regions, region)) ||
           no_memory(reader->error);
}

static bool read_segment(struct reader *reader)
{
    const bool is_guard = span_is(take_name(reader), "__PAGEZERO");
    struct region region = {.place = take_word(reader)};
    region.size = take_word(reader);
    region.size = is_guard ? 0 : region.size;
    const uint64_t offset = take_word(reader);
    if (!part_of_file(reader, offset, take_word(reader), &region.bytes))
        return false;
    cursor_bytes(&reader->fields, 8); /* the protections */
    uint32_t sections = take32(reader);
    take32(reader);
    for (; sections && !reader->fields.overrun; sections--)
        if (!read_section(reader))
            return false;
    return image_is_object(&reader->image->base) || add_segment(reader, region, offset);
}

static bool read_symtab(struct reader *reader)
{
    struct macho_image *image = reader->image;
    if (!take_table(reader, 8 + image->word, &image->symbols) ||
        !take_table(reader, 1, &image->strings))
        return false;
    /* So that every name in range has its end. */
    while (image->strings.size && image->strings.data[image->strings.size - 1])
        image->strings.size--;
    return true;
}

static const char *take_path(struct reader *reader)
{
    struct cursor text = {span_from(reader->command, take32(reader))};
    const struct span path = cursor_string(&text);
    reader->fields.overrun |= text.overrun;
    return arena_copy_n(reader->arena, path.data, path.size);
}

static bool read_dependency(struct reader *reader, uint32_t number)
{
    enum { DYLIB_USE_MARKER = 0x1a741800, DYLIB_USE_WEAK_LINK = 1, DYLIB_USE_REEXPORT = 2 };
    struct dependency dependency = {take_path(reader), number == LC_LOAD_WEAK_DYLIB,
                                    number == LC_REEXPORT_DYLIB};
    /* Since macOS 15, flags may follow the versions. A mark in the timestamp says so. */
    if (take32(reader) == DYLIB_USE_MARKER) {
        cursor_bytes(&reader->fields, 8);
        const uint32_t flags = take32(reader);
        dependency.weak |= (flags & DYLIB_USE_WEAK_LINK) != 0;
        dependency.reexported |= (flags & DYLIB_USE_REEXPORT) != 0;
    }
    if (reader->dependencies.count == MOST_DEPENDENCIES)
        return bad_input(reader->error, "past the limit of %d dependencies", MOST_DEPENDENCIES);
    return VEC_PUSH(&reader->dependencies, dependency) || no_memory(reader->error);
}

static bool read_dyld_info(struct reader *reader)
{
    struct macho_image *image = reader->image;
    struct span lazy_binds; /* which are for functions that are only called */
    image->has_loader_info = true;
    return take_table(reader, 1, &image->rebases) && take_table(reader, 1, &image->binds) &&
           take_table(reader, 1, &image->weak_binds) && take_table(reader, 1, &lazy_binds) &&
           take_table(reader, 1, &image->trie);
}

/* A file for both macOS and Catalyst names macOS first. */
static bool note_platform(struct reader *reader, uint32_t platform)
{
    if (!reader->platform && platform < PLATFORM_COUNT) {
        reader->platform = (enum platform)platform;
        reader->release = take32(reader);
    }
    return true;
}

static bool read_command(struct reader *reader, uint32_t number)
{
    struct macho_image *image = reader->image;
    switch (number) {
    case LC_SEGMENT:
    case LC_SEGMENT_64:
        return read_segment(reader);
    case LC_SYMTAB:
        return read_symtab(reader);
    case LC_ID_DYLIB:
        image->base.linkage.soname = take_path(reader);
        return true;
    case LC_LOAD_DYLIB:
    case LC_LOAD_WEAK_DYLIB:
    case LC_REEXPORT_DYLIB:
    case LC_LAZY_LOAD_DYLIB:
    case LC_LOAD_UPWARD_DYLIB:
        return read_dependency(reader, number);
    case LC_RPATH:
        return VEC_PUSH(&reader->run_paths, take_path(reader)) || no_memory(reader->error);
    case LC_DYLD_INFO:
        return read_dyld_info(reader);
    case LC_DYLD_CHAINED_FIXUPS:
        image->has_loader_info = true;
        return take_table(reader, 1, &image->chains);
    case LC_DYLD_EXPORTS_TRIE:
        return take_table(reader, 1, &image->trie);
    case LC_BUILD_VERSION:
        return note_platform(reader, take32(reader));
    case LC_VERSION_MIN_MACOSX:
        return note_platform(reader, MACOS);
    case LC_VERSION_MIN_IPHONEOS:
        return note_platform(reader, IOS);
    case LC_VERSION_MIN_TVOS:
        return note_platform(reader, TVOS);
    case LC_VERSION_MIN_WATCHOS:
        return note_platform(reader, WATCHOS);
    case LC_ENCRYPTION_INFO:
    case LC_ENCRYPTION_INFO_64:
        cursor_bytes(&reader->fields, 8);
        return !take32(reader) ||
               bad_input(reader->error, "encrypted by the App Store; use the file as it was built");
    default:
        return true;
    }
}

static bool read_commands(struct reader *reader, struct span commands, uint32_t count)
{
    for (; count; count--) {
        const uint32_t size = commands.size >= 8 ? load32(commands.data + 4) : 0;
        if (size < 8 || size > commands.size)
            return damaged(reader->error, "a load command's size is out of range");
        reader->command = span_upto(commands, size);
        reader->fields = (struct cursor){span_from(reader->command, 8)};
        if (!read_command(reader, load32(commands.data) & ~LC_REQ_DYLD))
            return false;
        if (reader->fields.overrun)
            return damaged(reader->error, "a load command is too short");
        commands = span_from(commands, size);
    }
    return true;
}

static bool set_kind(struct macho_image *image, uint32_t type, zti_error *error)
{
    if (type != MH_OBJECT && type != MH_EXECUTE && type != MH_DYLIB && type != MH_BUNDLE)
        return bad_input(error, "%s; zti reads objects, libraries, bundles and programs",
                         type == MH_DSYM ? "a Mach-O file of debugging symbols, which has no data"
                                         : "a Mach-O file of another kind");
    if (image->flags & MH_DYLIB_IN_CACHE)
        return bad_input(error, "cut out of dyld's shared cache, which leaves it without its "
                                "pointers; use the SDK's .tbd stub");
    image->base.kind = type == MH_OBJECT    ? ZTI_MODULE_OBJECT
                       : type == MH_EXECUTE ? ZTI_MODULE_PROGRAM
                                            : ZTI_MODULE_LIBRARY;
    const struct region none = {.bytes = span_of("")};
    return (VEC_PUSH(&image->sections, (struct section){.letter = '?'}) &&
            (type != MH_OBJECT || VEC_PUSH(&image->base.regions, none))) ||
           no_memory(error);
}

static bool keep_linkage(const struct reader *reader)
{
    struct linkage *linkage = &reader->image->base.linkage;
    linkage->dependency_count = reader->dependencies.count;
    linkage->dependencies = arena_duplicate(reader->arena, reader->dependencies.items,
                                            reader->dependencies.count, sizeof(struct dependency));
    linkage->run_paths.count = reader->run_paths.count;
    linkage->run_paths.items = arena_duplicate(reader->arena, reader->run_paths.items,
                                               reader->run_paths.count, sizeof(const char *));
    linkage->coalesces = reader->image->flags & MH_WEAK_DEFINES;
    return arena_ok(reader->arena, reader->error);
}

bool read_header_and_commands(struct macho_image *image, struct arena *arena, zti_error *error)
{
    struct reader reader = {image, arena, .fields = {image->base.bytes}, .error = error};
    zti_target *target = &image->base.target;
    const uint32_t magic = take32(&reader);
    const uint32_t cpu = take32(&reader);
    const uint32_t subtype = take32(&reader);
    const uint32_t type = take32(&reader);
    const uint32_t count = take32(&reader);
    const uint32_t size = take32(&reader);
    image->word = magic == MH_MAGIC_64 ? 8 : 4;
    image->flags = (uint32_t)take_word(&reader);
    const struct apple_arch *arch = apple_arch_by_number(cpu, subtype);
    if (!reader.fields.overrun && (!arch || !apple_target(target, arch, NO_PLATFORM, 0)))
        return bad_input(error,
                         "Mach-O for %s; zti reads x86_64, arm64, arm64e and arm64_32, and "
                         "can judge the output of nm by name",
                         arch ? arch->name : "another processor");
    const struct span commands = cursor_bytes(&reader.fields, size);
    if (reader.fields.overrun)
        return truncated(error);
    if (image->word != target_pointer_size(target))
        return damaged(error, "its processor has another size of pointer");
    const bool ok = set_kind(image, type, error) && read_commands(&reader, commands, count) &&
                    keep_linkage(&reader);
    free(reader.dependencies.items);
    free(reader.run_paths.items);
    if (!ok)
        return false;
    apple_target(target, arch, reader.platform, reader.release);
    /* arm64e keeps the version of its ABI here, and links only with the same. */
    target->variant = target->signed_vptrs ? subtype : target->variant;
    target->markings.from_file = true;
    return true;
}
