#include "format/elf/identify.h"

#include "base/str.h"
#include "format/elf/tables.h"

#include <stdio.h>

enum { TAG_FILE = 1, TAG_POWER_FLOAT_ABI = 4, TAG_ARM_VFP_ARGS = 28, TAG_COMPATIBILITY = 32 };
enum { RISCV_SHADOW_STACK = 2, RISCV_LABELED_PADS = 4 };
#define PROPERTY_AARCH64_PAUTH 0xc0000001U

static const struct {
    const char *name;
    uint32_t type;
} attribute_sections[] = {
    {".gnu.attributes", SHT_GNU_ATTRIBUTES}, {".MIPS.abiflags", SHT_LOPROC + 0x2a},
    {".ARM.attributes", SHT_LOPROC + 3},     {".riscv.attributes", SHT_LOPROC + 3},
    {".ARC.attributes", SHT_LOPROC + 1},     {".MSP430.attributes", SHT_LOPROC + 3},
    {".hexagon.attributes", SHT_LOPROC + 3},
};

struct evidence {
    struct attribute_section attributes[MOST_ATTRIBUTE_SECTIONS];
    size_t attribute_count;
    struct span comment;
    struct region code, constants;
    bool has_stack_note;
};

static struct evidence gather(const struct elf_image *image)
{
    struct evidence evidence = {.comment = span_of("")};
    for (size_t i = 0; i < image->sections.count; i++) {
        const struct section *section = &image->sections.items[i];
        if (section->type == SHT_PROGBITS && !(section->flags & SHF_ALLOC)) {
            const char *name = section_name(image, section);
            evidence.comment =
                equal(name, ".comment") ? ready(image, section->bytes) : evidence.comment;
            evidence.has_stack_note |= equal(name, STACK_NOTE);
        }
        if (section->type == SHT_PROGBITS && (section->flags & SHF_ALLOC) && !is_object(image)) {
            const char *name = section_name(image, section);
            const struct region region = {section->place, section->size, section->bytes};
            evidence.code = equal(name, ".text") ? region : evidence.code;
            evidence.constants = equal(name, ".rodata") ? region : evidence.constants;
        }
        for (size_t j = 0; section->type >= SHT_LOOS && j < COUNT_OF(attribute_sections); j++)
            if (section->type == attribute_sections[j].type &&
                evidence.attribute_count < MOST_ATTRIBUTE_SECTIONS &&
                equal(section_name(image, section), attribute_sections[j].name))
                evidence.attributes[evidence.attribute_count++] = (struct attribute_section){
                    attribute_sections[j].name, section->type, ready(image, section->bytes)};
    }
    return evidence;
}

/* A numeric attribute of the whole file, from the first vendor's subsection; 0 if absent. */
static uint64_t attribute(const struct elf_image *image, const struct evidence *evidence,
                          uint64_t wanted)
{
    struct cursor in = {evidence->attributes[0].bytes, image->identity.big_endian, false};
    cursor_bytes(&in, 1 + 4);
    const bool is_arm = span_is(cursor_string(&in), "aeabi");
    if (cursor_uleb(&in) != TAG_FILE)
        return 0;
    const uint64_t size = cursor_uint(&in, 4);
    in.rest = span_upto(in.rest, size - (1 + 4));
    while (in.rest.size && !in.overrun) {
        const uint64_t tag = cursor_uleb(&in);
        const bool is_text = is_arm && tag < TAG_COMPATIBILITY ? tag == 4 || tag == 5 : tag & 1;
        const uint64_t value = is_text ? 0 : cursor_uleb(&in);
        if (is_text || tag == TAG_COMPATIBILITY)
            cursor_string(&in);
        if (tag == wanted)
            return value;
    }
    return 0;
}

/* The contents of the first note of this owner and type. */
static struct span find_note(const struct elf_image *image, const char *owner, uint64_t type)
{
    for (size_t i = 0; i < COUNT_OF(image->notes); i++) {
        struct cursor in = {image->notes[i], image->identity.big_endian, false};
        while (in.rest.size && !in.overrun) {
            const uint64_t name_size = cursor_uint(&in, 4);
            const uint64_t size = cursor_uint(&in, 4);
            const bool is_type = cursor_uint(&in, 4) == type;
            const struct span name = cursor_bytes(&in, (name_size + 3) / 4 * 4);
            const struct span contents = cursor_bytes(&in, (size + 3) / 4 * 4);
            if (is_type && span_starts(name, owner))
                return contents;
        }
    }
    return span_of("");
}

/* The first `size` bytes of a GNU property; 0 if the file has none. */
static uint64_t property(const struct elf_image *image, uint32_t wanted, unsigned size)
{
    const unsigned alignment = image->identity.elf_class / 8;
    struct cursor in = {find_note(image, "GNU", NT_GNU_PROPERTY_TYPE_0), image->identity.big_endian,
                        false};
    while (in.rest.size && !in.overrun) {
        const uint64_t type = cursor_uint(&in, 4);
        const uint64_t length = cursor_uint(&in, 4);
        if (type == wanted)
            return cursor_uint(&in, size);
        cursor_bytes(&in, (length + alignment - 1) / alignment * alignment);
    }
    return 0;
}

static bool needs(const struct elf_image *image, const char *patterns)
{
    for (size_t i = 0; i < image->base.linkage.dependency_count; i++)
        if (matches_any(patterns, image->base.linkage.dependencies[i].name))
            return true;
    return false;
}

/* As a triple names it, or NULL. All that zti knows of these is that they are not glibc's. */
static const char *other_unix(const struct elf_image *image)
{
    if (image->osabi == ELFOSABI_SOLARIS)
        return "solaris";
    if (image->osabi == ELFOSABI_OPENBSD || find_note(image, "OpenBSD", 1).size)
        return "openbsd";
    if (image->osabi == ELFOSABI_NETBSD || find_note(image, "NetBSD", 1).size)
        return "netbsd";
    return find_note(image, "DragonFly", 1).size ? "dragonfly" : nullptr;
}

/* 0 if nothing tells. */
static enum system system_of(const struct elf_image *image, const struct evidence *evidence)
{
    if (image->osabi == ELFOSABI_FREEBSD)
        return FREEBSD;
    if (other_unix(image))
        return OTHER_BSD;
    if (image->osabi == OSABI_AMDHSA && image->identity.machine == EM_AMDGPU)
        return AMDHSA;
    if (needs(image, "libc.so.6* libm.so.6* ld-linux*"))
        return GLIBC;
    if (find_note(image, "Android", 1).size || span_contains(evidence->comment, "Android (") ||
        needs(image, "libdl.so liblog.so libm.so libc++_shared.so") ||
        span_starts(image->interpreter, "/system/bin/linker"))
        return ANDROID;
    if (needs(image, "libzircon.so libfdio.so"))
        return FUCHSIA;
    if (needs(image, "libc.so.7") || find_note(image, "FreeBSD", 1).size)
        return FREEBSD;
    if (needs(image, "libc.so libc.musl*") || span_contains(image->interpreter, "ld-musl"))
        return MUSL;
    return find_note(image, "GNU", NT_GNU_ABI_TAG).size ? GLIBC : 0;
}

/* Takes what our own .comment says, if it agrees with the header. */
static bool read_mark(struct span comment, zti_target *target)
{
    struct cursor in = {.rest = span_from(span_find(comment, COMMENT_MARK), strlen(COMMENT_MARK))};
    struct span words = cursor_string(&in);
    struct span word;
    char text[TRIPLE_SIZE];
    zti_target marked;
    if (!next_field(&words, " ", &word) || !copy_text(text, sizeof text, word) ||
        !target_from_triple(&marked, text, nullptr) || !targets_compatible(&marked, target))
        return false;
    if (words.size && copy_text(text, sizeof text, words))
        target_set_long_double(&marked, text, nullptr);
    target_adopt_system(target, &marked);
    return true;
}

static uint32_t hardening_of(const struct elf_image *image)
{
    const struct machine *machine = image->machine;
    if (machine->number != EM_RISCV)
        return machine->property_bits;
    const uint64_t claimed = property(image, machine->property, 4);
    if (claimed & RISCV_LABELED_PADS)
        return RISCV_LABELED_PADS | RISCV_SHADOW_STACK;
    /* Beside an unmarked file the note does nothing, and older GNU linkers warn of it. */
    return claimed ? machine->property_bits : 0;
}

static enum stack_marking stack_marking_of(const struct elf_image *image,
                                           const struct evidence *evidence)
{
    if (image->base.ours)
        return STACK_AS_USUAL;
    if (is_object(image))
        return evidence->has_stack_note ? STACK_MARKED : STACK_UNMARKED;
    /* Some linkers add the segment whatever their inputs say, so only its absence tells. */
    return image->has_stack_segment ? STACK_AS_USUAL : STACK_UNMARKED;
}

static void take_markings(struct elf_image *image, const struct evidence *evidence,
                          struct arena *arena)
{
    enum { LARGEST_ATTRIBUTES = 64 << 10 };
    struct markings *markings = &image->base.target.markings;
    markings->from_file = true;
    markings->system = image->osabi;
    markings->hardening = hardening_of(image);
    markings->stack = stack_marking_of(image, evidence);
    for (size_t i = 0; i < evidence->attribute_count; i++) {
        const struct span bytes = span_upto(evidence->attributes[i].bytes, LARGEST_ATTRIBUTES);
        markings->attributes[i] = evidence->attributes[i];
        markings->attributes[i].bytes =
            (struct span){arena_copy_n(arena, bytes.data, bytes.size), bytes.size};
    }
}

static unsigned newest_clang(struct span comment)
{
    static const char words[] = "clang version ";
    uint64_t newest = 0;
    for (struct span rest = comment; (rest = span_find(rest, words)).size;) {
        uint64_t version = 0;
        rest = span_from(rest, strlen(words));
        if (take_number(&rest, &version) && version > newest)
            newest = version;
    }
    return (unsigned)newest;
}

static bool is_only_our_mark(struct span comment)
{
    struct cursor in = {.rest = comment};
    return span_starts(cursor_string(&in), COMMENT_MARK) && !in.rest.size;
}

void identify(struct elf_image *image, struct arena *arena)
{
    zti_target *target = &image->base.target;
    const struct evidence evidence = gather(image);
    const enum system system = system_of(image, &evidence);
    struct elf_identity identity = image->identity;
    identity.hard_float =
        identity.machine == EM_ARM && ((identity.flags & EF_ARM_ABI_FLOAT_HARD) ||
                                       attribute(image, &evidence, TAG_ARM_VFP_ARGS) == 1);
    if (system || identity.hard_float)
        target_from_elf(target, identity, system ? system : GLIBC);
    if (system == OTHER_BSD)
        snprintf(target->triple, sizeof target->triple, "%.*s-%s%s",
                 (int)strcspn(target->row->triple, "-"), target->row->triple, other_unix(image),
                 identity.hard_float ? "-eabihf" : "");
    /* Beside a C library, the mark may be that of a stray object in the link. */
    target->assumed_glibc = !system && !read_mark(evidence.comment, target);
    if (target_is_powerpc(target)) {
        static const char *const long_doubles[] = {nullptr, "ibm", "64", "ieee"};
        const char *chosen =
            long_doubles[attribute(image, &evidence, TAG_POWER_FLOAT_ABI) >> 2 & 3];
        if (chosen && target_set_long_double(target, chosen, nullptr))
            target->assumed_glibc = false;
    }
    if (system == AMDHSA)
        target->code_object_version = image->abi_version + (unsigned)CODE_OBJECT_PAST_ABI_VERSION;
    target->signed_vptrs =
        identity.machine == EM_AARCH64 && property(image, PROPERTY_AARCH64_PAUTH, 8);
    image->base.ours = is_only_our_mark(evidence.comment);
    image->base.clang_version = newest_clang(evidence.comment);
    image->base.code = evidence.code;
    image->base.constants = evidence.constants;
    take_markings(image, &evidence, arena);
}
