/*
 * The object has the shape that GCC gives it: a section for each symbol, so that the linker can
 * drop what is unused, and a COMDAT group for each section, so that it can merge copies.
 */
#include "format/elf/object.h"

#include "abi/layout.h"
#include "format/elf/markings.h"
#include "format/elf/relocations.h"

/* After the null symbol come the two vtables, then _ZTI and _ZTS for each record. */
enum { FUNDAMENTAL_VTABLE = 1, POINTER_VTABLE, FIRST_DEFINED, MOST_POINTERS = 3 };

struct object {
    struct writer writer;
    const zti_emit_options *options;
    struct layout layout;
    uint32_t group_name;
};

struct field {
    unsigned offset;
    size_t symbol;
    int64_t addend;
};

/* The group's members are the next `members` sections. Gives the flag that they must carry. */
static uint64_t add_group(struct object *object, size_t signature, unsigned members)
{
    /* Strong symbols are asked for so that a second definition is an error, not merged away. */
    if (object->options->strong)
        return 0;
    const GElf_Shdr header = {.sh_name = object->group_name,
                              .sh_type = SHT_GROUP,
                              .sh_link = SYMTAB_SECTION,
                              .sh_info = (GElf_Word)signature,
                              .sh_addralign = sizeof(Elf32_Word)};
    const Elf_Data *data = writer_section(&object->writer, header, ELF_T_WORD, 1 + members);
    for (unsigned i = 0; data && i <= members; i++)
        ((Elf32_Word *)data->d_buf)[i] =
            i ? (Elf32_Word)object->writer.section_count + i - 1 : GRP_COMDAT;
    return SHF_GROUP;
}

/* Defines a symbol as the whole of the next section. */
static void define(struct object *object, size_t symbol, uint32_t name, uint64_t size)
{
    const unsigned binding = object->options->strong ? STB_GLOBAL : STB_WEAK;
    writer_symbol(&object->writer, symbol,
                  (GElf_Sym){.st_name = name,
                             .st_info = (unsigned char)GELF_ST_INFO(binding, STT_OBJECT),
                             .st_other = object->options->hidden ? STV_HIDDEN : STV_DEFAULT,
                             .st_shndx = (GElf_Section)object->writer.section_count,
                             .st_size = size});
}

static bool set_relocation(const zti_target *target, Elf_Data *table, int index, struct field field)
{
    const struct architecture *architecture = target->architecture;
    const struct elf_identity identity = {target->machine, architecture->elf_class,
                                          target->row->big_endian, 0, false};
    const uint64_t type = architecture->relocations.absolute;
    const uint64_t info = info_format_of(identity) == INFO_MIPS64EL
                              ? type << 56 | field.symbol
                              : GELF_R_INFO((uint64_t)field.symbol, type);
    if (!architecture->rela)
        return gelf_update_rel(table, index, &(GElf_Rel){field.offset, info});
    return gelf_update_rela(
        table, index,
        &(GElf_Rela){field.offset, info,
                     architecture->addend_home == ADDEND_IN_WORD ? 0 : field.addend});
}

static void add_typeinfo(struct object *object, const zti_typeinfo *record, size_t symbol,
                         size_t pointee)
{
    struct writer *writer = &object->writer;
    const struct architecture *architecture = writer->target->architecture;
    const bool big_endian = writer->target->row->big_endian;
    const bool is_pointer = record->kind == ZTI_KIND_POINTER;
    const struct field fields[MOST_POINTERS] = {
        {0, is_pointer ? POINTER_VTABLE : FUNDAMENTAL_VTABLE, record->vptr.offset},
        {object->layout.name, symbol + 1, 0},
        {object->layout.pointee, pointee, 0},
    };
    const unsigned field_count = is_pointer ? MOST_POINTERS : MOST_POINTERS - 1;

    /* One string ends with all three names: the relocations', the section's and the symbol's. */
    const char *prefix = architecture->rela ? ".rela.data.rel.ro." : ".rel.data.rel.ro.";
    const uint32_t table_name = writer_string(writer, prefix, record->symbol);
    const uint32_t symbol_name = table_name + (uint32_t)strlen(prefix);
    const uint64_t in_group = add_group(object, symbol, 2);
    const size_t section = writer->section_count;
    define(object, symbol, symbol_name, record->size);
    const GElf_Shdr data_header = {.sh_name = symbol_name - (uint32_t)strlen(".data.rel.ro."),
                                   .sh_type = SHT_PROGBITS,
                                   .sh_flags = SHF_ALLOC | SHF_WRITE | in_group,
                                   .sh_addralign =
                                       architecture->pointer_size < architecture->most_alignment
                                           ? architecture->pointer_size
                                           : architecture->most_alignment};
    const Elf_Data *data = writer_section(writer, data_header, ELF_T_BYTE, (size_t)record->size);
    const GElf_Shdr table_header = {.sh_name = table_name,
                                    .sh_type = architecture->rela ? SHT_RELA : SHT_REL,
                                    .sh_flags = SHF_INFO_LINK | in_group,
                                    .sh_link = SYMTAB_SECTION,
                                    .sh_info = (GElf_Word)section,
                                    .sh_addralign = architecture->elf_class / 8};
    Elf_Data *table = writer_section(writer, table_header,
                                     architecture->rela ? ELF_T_RELA : ELF_T_REL, field_count);
    if (!table)
        return;
    char *bytes = data->d_buf;
    if (is_pointer)
        store_uint(bytes + object->layout.flags, architecture->int_size, big_endian, record->flags);
    const bool in_place = !architecture->rela || architecture->addend_home != ADDEND_IN_ENTRY;
    for (unsigned i = 0; i < field_count; i++) {
        if (in_place)
            store_uint(bytes + fields[i].offset, architecture->pointer_size, big_endian,
                       (uint64_t)fields[i].addend);
        writer->failed |= !set_relocation(writer->target, table, (int)i, fields[i]);
    }
}

static void add_name(struct object *object, const zti_typeinfo *record, size_t symbol)
{
    const struct span text = {record->name, strlen(record->name) + 1};
    const uint32_t name = writer_string(&object->writer, ".rodata." NAME_PREFIX, record->name);
    const uint64_t in_group = add_group(object, symbol, 1);
    define(object, symbol, name + (uint32_t)strlen(".rodata."), text.size);
    /* s390 code can only take the address of an even byte. */
    const GElf_Shdr header = {.sh_name = name,
                              .sh_type = SHT_PROGBITS,
                              .sh_flags = SHF_ALLOC | in_group,
                              .sh_addralign = object->writer.target->machine == EM_S390 ? 2 : 1};
    writer_bytes_section(&object->writer, header, text);
}

/* The vtables stay the runtime's: a second definition can make every throw crash. */
static void import_vtable(struct object *object, size_t symbol, zti_kind kind)
{
    writer_symbol(&object->writer, symbol,
                  (GElf_Sym){.st_name = writer_string(&object->writer, "", kind_vtable(kind)),
                             .st_info = GELF_ST_INFO(STB_GLOBAL, STT_NOTYPE)});
}

bool object_write(struct buffer *out, const zti_target *target, const zti_typeinfo *records,
                  size_t count, const zti_emit_options *options, zti_error *error)
{
    struct object object = {.options = options, .layout = layout_of(target->architecture)};
    /* An empty object imports nothing, so that it links even without a C++ runtime. */
    writer_begin(&object.writer, target, count ? FIRST_DEFINED + 2 * count : 1);
    object.group_name = writer_string(&object.writer, "", ".group");
    if (count) {
        import_vtable(&object, FUNDAMENTAL_VTABLE, ZTI_KIND_FUNDAMENTAL);
        import_vtable(&object, POINTER_VTABLE, ZTI_KIND_POINTER);
    }
    for (size_t i = 0, pointee = 0; i < count; i++) {
        const size_t symbol = FIRST_DEFINED + 2 * i;
        pointee = records[i].kind == ZTI_KIND_FUNDAMENTAL ? symbol : pointee;
        add_typeinfo(&object, &records[i], symbol, pointee);
        add_name(&object, &records[i], symbol + 1);
    }
    add_markings(&object.writer);
    return writer_finish(&object.writer, out, error);
}
