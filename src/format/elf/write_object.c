/*
 * The object has the shape that GCC gives it: a section for each symbol, so that the linker can
 * drop what is unused, and a COMDAT group for each section, so that it can merge copies.
 */
#include "format/elf/write_object.h"

#include "format/elf/markings.h"
#include "format/elf/relocations.h"

enum { FIRST_SYMBOL = 1 }; /* after the null one */

struct writer {
    struct builder builder;
    const struct object *object;
    uint32_t group_name;
};

/* The group's members are the next `members` sections. Gives the flag that they must carry. */
static uint64_t add_group(struct writer *writer, size_t signature, unsigned members)
{
    /* Strong symbols are asked for so that a second definition is an error, not merged away. */
    if (writer->object->strong)
        return 0;
    const GElf_Shdr header = {.sh_name = writer->group_name,
                              .sh_type = SHT_GROUP,
                              .sh_link = SYMTAB_SECTION,
                              .sh_info = (GElf_Word)signature,
                              .sh_addralign = sizeof(Elf32_Word)};
    const Elf_Data *data = builder_section(&writer->builder, header, ELF_T_WORD, 1 + members);
    for (unsigned i = 0; data && i <= members; i++)
        ((Elf32_Word *)data->d_buf)[i] =
            i ? (Elf32_Word)writer->builder.section_count + i - 1 : GRP_COMDAT;
    return SHF_GROUP;
}

/* Defines a symbol as the whole of the next section. */
static void define(struct writer *writer, size_t symbol, uint32_t name, uint64_t size)
{
    const unsigned binding = writer->object->unique   ? STB_GNU_UNIQUE
                             : writer->object->strong ? STB_GLOBAL
                                                      : STB_WEAK;
    builder_symbol(&writer->builder, symbol,
                   (GElf_Sym){.st_name = name,
                              .st_info = (unsigned char)GELF_ST_INFO(binding, STT_OBJECT),
                              .st_other = writer->object->hidden ? STV_HIDDEN : STV_DEFAULT,
                              .st_shndx = (GElf_Section)writer->builder.section_count,
                              .st_size = size});
}

static bool set_relocation(const struct builder *builder, Elf_Data *table, int index,
                           const struct fixup *fixup)
{
    const struct machine *machine = builder->machine;
    const uint64_t type = machine->relocations.absolute;
    const uint64_t symbol = FIRST_SYMBOL + fixup->symbol;
    const uint64_t info = info_format_of(builder->identity) == INFO_MIPS64EL
                              ? type << 56 | symbol
                              : GELF_R_INFO(symbol, type);
    if (!machine->rela)
        return gelf_update_rel(table, index, &(GElf_Rel){fixup->offset, info});
    const int64_t addend = machine->addend_home == ADDEND_IN_WORD ? 0 : fixup->addend;
    return gelf_update_rela(table, index, &(GElf_Rela){fixup->offset, info, addend});
}

/* `table` has its name and flags. It is for the last section, whose contents are `bytes`. */
static void add_relocations(struct builder *builder, const struct definition *definition,
                            GElf_Shdr table, char *bytes)
{
    const struct machine *machine = builder->machine;
    table.sh_type = machine->rela ? SHT_RELA : SHT_REL;
    table.sh_link = SYMTAB_SECTION;
    table.sh_info = (GElf_Word)builder->section_count - 1;
    table.sh_addralign = builder->identity.elf_class / 8;
    Elf_Data *entries = builder_section(builder, table, machine->rela ? ELF_T_RELA : ELF_T_REL,
                                        definition->fixup_count);
    for (unsigned i = 0; entries && i < definition->fixup_count; i++) {
        const struct fixup *fixup = &definition->fixups[i];
        if (!machine->rela || machine->addend_home != ADDEND_IN_ENTRY)
            store_uint(bytes + fixup->offset, machine->pointer_size, builder->identity.big_endian,
                       (uint64_t)fixup->addend);
        builder->failed |= !set_relocation(builder, entries, (int)i, fixup);
    }
}

static void add_definition(struct writer *writer, const struct definition *definition,
                           size_t symbol)
{
    struct builder *builder = &writer->builder;
    const bool has_fixups = definition->fixup_count != 0;
    const char *section = has_fixups ? ".data.rel.ro." : ".rodata.";
    /* One string ends with all three names: the relocations', the section's and the symbol's. */
    const char *prefix = !has_fixups              ? section
                         : builder->machine->rela ? ".rela.data.rel.ro."
                                                  : ".rel.data.rel.ro.";
    const uint32_t table_name = builder_string(builder, prefix, definition->symbol);
    const uint32_t symbol_name = table_name + (uint32_t)strlen(prefix);
    const uint64_t in_group = add_group(writer, symbol, has_fixups ? 2 : 1);
    define(writer, symbol, symbol_name, definition->bytes.size);
    const GElf_Shdr header = {.sh_name = symbol_name - (uint32_t)strlen(section),
                              .sh_type = SHT_PROGBITS,
                              .sh_flags = SHF_ALLOC | (has_fixups ? SHF_WRITE : 0U) | in_group,
                              .sh_addralign = definition->alignment};
    char *bytes = builder_bytes_section(builder, header, definition->bytes);
    if (bytes && has_fixups)
        add_relocations(builder, definition,
                        (GElf_Shdr){.sh_name = table_name, .sh_flags = SHF_INFO_LINK | in_group},
                        bytes);
}

bool elf_write_object(struct buffer *out, const struct object *object, zti_error *error)
{
    struct writer writer = {.object = object};
    const size_t first_defined = FIRST_SYMBOL + object->imports.count;
    builder_begin(&writer.builder, object->target,
                  object->unique ? ELFOSABI_GNU : osabi_of_target(object->target),
                  first_defined + object->definition_count);
    writer.group_name = builder_string(&writer.builder, "", ".group");
    for (size_t i = 0; i < object->imports.count; i++)
        builder_symbol(
            &writer.builder, FIRST_SYMBOL + i,
            (GElf_Sym){.st_name = builder_string(&writer.builder, "", object->imports.items[i]),
                       .st_info = GELF_ST_INFO(STB_GLOBAL, STT_NOTYPE)});
    for (size_t i = 0; i < object->definition_count; i++)
        add_definition(&writer, &object->definitions[i], first_defined + i);
    add_markings(&writer.builder);
    return builder_finish(&writer.builder, out, error);
}
