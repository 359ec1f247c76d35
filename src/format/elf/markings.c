#include "format/elf/markings.h"

#include "format/elf/identify.h"

enum { SECTION_MIPS_ABIFLAGS = SHT_LOPROC + 0x2a };

static GElf_Shdr header(struct builder *builder, const char *name, uint32_t type, uint64_t flags,
                        uint64_t alignment)
{
    return (GElf_Shdr){.sh_name = builder_string(builder, "", name),
                       .sh_type = type,
                       .sh_flags = flags,
                       .sh_addralign = alignment};
}

/* One object without this note turns CET, BTI and their kin off for the whole link. */
static void add_property(struct builder *builder, uint32_t hardening)
{
    const unsigned alignment = builder->identity.elf_class / 8;
    const uint32_t size = 8 + alignment;
    const uint32_t words[] = {
        sizeof ELF_NOTE_GNU,
        size,
        NT_GNU_PROPERTY_TYPE_0,
        0 /* the owner */,
        builder->machine->property,
        4,
        hardening,
        0,
    };
    char note[sizeof words];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        store_uint(note + 4 * i, 4, builder->target->row->big_endian, words[i]);
    memcpy(note + sizeof(Elf32_Nhdr), ELF_NOTE_GNU, sizeof ELF_NOTE_GNU);
    builder_bytes_section(builder,
                          header(builder, ".note.gnu.property", SHT_NOTE, SHF_ALLOC, alignment),
                          (struct span){note, sizeof(Elf32_Nhdr) + sizeof ELF_NOTE_GNU + size});
}

static void add_attributes(struct builder *builder, const struct attribute_section *section)
{
    const bool is_abiflags = section->type == SECTION_MIPS_ABIFLAGS;
    GElf_Shdr described = header(builder, section->name, section->type, is_abiflags ? SHF_ALLOC : 0,
                                 is_abiflags ? 8 : 1);
    described.sh_entsize = is_abiflags ? sizeof(Elf_MIPS_ABIFlags_v0) : 0;
    builder_bytes_section(builder, described, section->bytes);
}

/* Repeats the ISA of e_flags, and claims no floating-point ABI, so that any of them will link. */
static void add_mips_abiflags(struct builder *builder)
{
    static const char level_and_revision[16][2] = {
        {1, 0},  {2, 0},  {3, 0},  {4, 0},  {5, 0},  {32, 1},
        {64, 1}, {32, 2}, {64, 2}, {32, 6}, {64, 6},
    };
    char flags[sizeof(Elf_MIPS_ABIFlags_v0)] = {};
    memcpy(flags + offsetof(Elf_MIPS_ABIFlags_v0, isa_level),
           level_and_revision[builder->identity.flags >> 28], 2);
    flags[offsetof(Elf_MIPS_ABIFlags_v0, gpr_size)] =
        builder->machine->rela ? MIPS_AFL_REG_64 : MIPS_AFL_REG_32;
    add_attributes(builder, &(struct attribute_section){
                                ".MIPS.abiflags", SECTION_MIPS_ABIFLAGS, {flags, sizeof flags}});
}

static void add_comment(struct builder *builder)
{
    const zti_target *target = builder->target;
    const char *option = target->long_double_option;
    const char *text = arena_format(&builder->arena, COMMENT_MARK "%s%s%s",
                                    target->assumed_glibc ? "any" : target->triple,
                                    option ? " " : "", option ? option : "");
    GElf_Shdr comment = header(builder, ".comment", SHT_PROGBITS, SHF_MERGE | SHF_STRINGS, 1);
    comment.sh_entsize = 1;
    builder_bytes_section(builder, comment, (struct span){text, strlen(text) + 1});
}

/*
 * GNU ld makes the stack executable when some objects have the note and others do not. So where
 * GCC writes none, it is an object with the note that does the harm.
 */
static bool marks_stack(const zti_target *target)
{
    const struct target_row *row = target->row;
    if (target->markings.stack != STACK_AS_USUAL)
        return target->markings.stack == STACK_MARKED;
    const bool is_old_powerpc64 =
        row->processor == POWERPC && row->model.pointer_size == 8 && !target->variant;
    const bool has_no_gcc = target_is_amdgpu(target) || row->processor == HEXAGON;
    return has_no_gcc || !(target->system == BARE || row->processor == HPPA || is_old_powerpc64);
}

void add_markings(struct builder *builder)
{
    const struct machine *machine = builder->machine;
    const struct markings *markings = &builder->target->markings;
    const uint32_t hardening = markings->from_file ? markings->hardening : machine->property_bits;
    if (marks_stack(builder->target))
        builder_bytes_section(builder, header(builder, STACK_NOTE, SHT_PROGBITS, 0, 1),
                              span_of(""));
    if (hardening)
        add_property(builder, hardening);
    for (size_t i = 0; i < MOST_ATTRIBUTE_SECTIONS && markings->attributes[i].name; i++)
        add_attributes(builder, &markings->attributes[i]);
    if (!markings->attributes[0].name && machine->number == EM_MIPS)
        add_mips_abiflags(builder);
    if (!markings->attributes[0].name && machine->attributes.size)
        add_attributes(builder, &(struct attribute_section){".MSP430.attributes", SHT_LOPROC + 3,
                                                            machine->attributes});
    add_comment(builder);
}
