#include "format/elf/markings.h"

#include "format/elf/identify.h"

enum { SECTION_MIPS_ABIFLAGS = SHT_LOPROC + 0x2a };

static GElf_Shdr header(struct writer *writer, const char *name, uint32_t type, uint64_t flags,
                        uint64_t alignment)
{
    return (GElf_Shdr){.sh_name = writer_string(writer, "", name),
                       .sh_type = type,
                       .sh_flags = flags,
                       .sh_addralign = alignment};
}

/* One object without this note turns CET, BTI and their kin off for the whole link. */
static void add_property(struct writer *writer)
{
    const struct architecture *architecture = writer->target->architecture;
    const unsigned alignment = architecture->elf_class / 8;
    const uint32_t size = 8 + alignment;
    const uint32_t words[] = {
        sizeof ELF_NOTE_GNU,    size, NT_GNU_PROPERTY_TYPE_0,        0 /* the owner */,
        architecture->property, 4,    writer->target->property_bits, 0,
    };
    char note[sizeof words];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        store_uint(note + 4 * i, 4, writer->target->row->big_endian, words[i]);
    memcpy(note + sizeof(Elf32_Nhdr), ELF_NOTE_GNU, sizeof ELF_NOTE_GNU);
    writer_bytes_section(writer,
                         header(writer, ".note.gnu.property", SHT_NOTE, SHF_ALLOC, alignment),
                         (struct span){note, sizeof(Elf32_Nhdr) + sizeof ELF_NOTE_GNU + size});
}

static void add_attributes(struct writer *writer, const struct attribute_section *section)
{
    const bool is_abiflags = section->type == SECTION_MIPS_ABIFLAGS;
    GElf_Shdr described = header(writer, section->name, section->type, is_abiflags ? SHF_ALLOC : 0,
                                 is_abiflags ? 8 : 1);
    described.sh_entsize = is_abiflags ? sizeof(Elf_MIPS_ABIFlags_v0) : 0;
    writer_bytes_section(writer, described, section->bytes);
}

/* Repeats the ISA of e_flags, and claims no floating-point ABI, so that any of them will link. */
static void add_mips_abiflags(struct writer *writer)
{
    static const char level_and_revision[16][2] = {
        {1, 0},  {2, 0},  {3, 0},  {4, 0},  {5, 0},  {32, 1},
        {64, 1}, {32, 2}, {64, 2}, {32, 6}, {64, 6},
    };
    const zti_target *target = writer->target;
    char flags[sizeof(Elf_MIPS_ABIFlags_v0)] = {0};
    memcpy(flags + offsetof(Elf_MIPS_ABIFlags_v0, isa_level),
           level_and_revision[target->flags >> 28], 2);
    flags[offsetof(Elf_MIPS_ABIFlags_v0, gpr_size)] =
        target->architecture->rela ? MIPS_AFL_REG_64 : MIPS_AFL_REG_32;
    add_attributes(writer, &(struct attribute_section){
                               ".MIPS.abiflags", SECTION_MIPS_ABIFLAGS, {flags, sizeof flags}});
}

static void add_comment(struct writer *writer)
{
    const zti_target *target = writer->target;
    const char *option = target->long_double_option;
    const char *text = arena_format(&writer->arena, COMMENT_MARK "%s%s%s",
                                    target->assumed_glibc ? "any" : target->triple,
                                    option ? " " : "", option ? option : "");
    GElf_Shdr comment = header(writer, ".comment", SHT_PROGBITS, SHF_MERGE | SHF_STRINGS, 1);
    comment.sh_entsize = 1;
    writer_bytes_section(writer, comment, (struct span){text, strlen(text) + 1});
}

void add_markings(struct writer *writer)
{
    const zti_target *target = writer->target;
    writer_bytes_section(writer, header(writer, ".note.GNU-stack", SHT_PROGBITS, 0, 1),
                         span_of(""));
    if (target->property_bits)
        add_property(writer);
    for (size_t i = 0; i < MOST_ATTRIBUTE_SECTIONS && target->attributes[i].name; i++)
        add_attributes(writer, &target->attributes[i]);
    if (target->machine == EM_MIPS && !target->attributes[0].name)
        add_mips_abiflags(writer);
    add_comment(writer);
}
