#include "format/elf/builder.h"

#include "abi/gpu.h"
#include "base/vec.h"
#include "format/elf/tables.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* elf_update needs a file that it can size and map, which pipes and devices are not. */
static int open_scratch_file()
{
#if HAVE_MEMFD_CREATE
    return memfd_create("zti", MFD_CLOEXEC);
#else
    FILE *file = tmpfile();
    const int fd = file ? fcntl(fileno(file), F_DUPFD_CLOEXEC, 0) : -1;
    if (file)
        fclose(file);
    return fd;
#endif
}

static bool begin_file(struct builder *builder, uint8_t osabi)
{
    const zti_target *target = builder->target;
    builder->fd = open_scratch_file();
    if (builder->fd < 0)
        return false;
    builder->elf = elf_begin(builder->fd, ELF_C_WRITE_MMAP, nullptr);
    GElf_Ehdr header;
    if (!gelf_newehdr(builder->elf, builder->identity.elf_class == 64 ? ELFCLASS64 : ELFCLASS32) ||
        !gelf_getehdr(builder->elf, &header))
        return false;
    header.e_ident[EI_DATA] = target->row->big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    header.e_ident[EI_OSABI] = osabi;
    const unsigned code_object = gpu_code_object_version(target);
    header.e_ident[EI_ABIVERSION] =
        (uint8_t)(code_object ? code_object - CODE_OBJECT_PAST_ABI_VERSION : 0);
    header.e_type = ET_REL;
    header.e_machine = builder->identity.machine;
    header.e_version = EV_CURRENT;
    header.e_flags = builder->identity.flags;
    header.e_shstrndx = STRTAB_SECTION;
    return gelf_update_ehdr(builder->elf, &header);
}

void builder_begin(struct builder *builder, const zti_target *target, uint8_t osabi,
                   size_t symbol_count)
{
    *builder = (struct builder){target, machine_of(target->row), identity_of_target(target),
                                .section_count = 1};
    libelf_clear();
    builder->failed = !begin_file(builder, osabi);
    builder_string(builder, "", "");
    const GElf_Shdr strtab = {.sh_name = builder_string(builder, "", ".strtab"),
                              .sh_type = SHT_STRTAB,
                              .sh_addralign = 1};
    builder->string_data = builder_section(builder, strtab, ELF_T_BYTE, 0);
    const GElf_Shdr symtab = {.sh_name = builder_string(builder, "", ".symtab"),
                              .sh_type = SHT_SYMTAB,
                              .sh_link = STRTAB_SECTION,
                              .sh_info = 1,
                              .sh_addralign = builder->identity.elf_class / 8};
    builder->symbol_data = builder_section(builder, symtab, ELF_T_SYM, symbol_count);
}

uint32_t builder_string(struct builder *builder, const char *prefix, const char *text)
{
    const size_t offset = builder->strings.count;
    buffer_add_text(&builder->strings, prefix);
    buffer_add_string(&builder->strings, text);
    return (uint32_t)offset;
}

Elf_Data *builder_section(struct builder *builder, GElf_Shdr header, Elf_Type type, size_t count)
{
    if (builder->failed)
        return nullptr;
    const size_t size = gelf_fsize(builder->elf, type, count, EV_CURRENT);
    void *contents = arena_array(&builder->arena, size, 1);
    Elf_Scn *section = elf_newscn(builder->elf);
    /* When memory runs out, elf_newscn can hand back a section that is only half made. */
    Elf_Data *data = libelf_has_failed() ? nullptr : elf_newdata(section);
    if (type != ELF_T_BYTE)
        header.sh_entsize = gelf_fsize(builder->elf, type, 1, EV_CURRENT);
    if (!contents || !data || !gelf_update_shdr(section, &header)) {
        builder->failed = true;
        return nullptr;
    }
    builder->section_count++;
    data->d_buf = memset(contents, 0, size);
    data->d_size = size;
    data->d_type = type;
    data->d_align = (size_t)header.sh_addralign;
    return data;
}

char *builder_bytes_section(struct builder *builder, GElf_Shdr header, struct span bytes)
{
    const Elf_Data *data = builder_section(builder, header, ELF_T_BYTE, bytes.size);
    return data ? memcpy(data->d_buf, bytes.data, bytes.size) : nullptr;
}

void builder_symbol(struct builder *builder, size_t index, GElf_Sym symbol)
{
    builder->failed =
        builder->failed || !gelf_update_sym(builder->symbol_data, (int)index, &symbol);
}

static bool write_out(struct builder *builder, struct buffer *out, zti_error *error)
{
    if (builder->strings.failed || builder->arena.failed)
        return no_memory(error);
    if (builder->fd < 0)
        return fail_errno(error, ZTI_BAD_OUTPUT, "cannot make a scratch file");
    if (builder->failed)
        return libelf_failed(error, ZTI_BAD_OUTPUT, "cannot build the object");
    builder->string_data->d_buf = builder->strings.items;
    builder->string_data->d_size = builder->strings.count;
    const int64_t size = elf_update(builder->elf, ELF_C_WRITE_MMAP);
    if (size < 0)
        return errno == EFBIG ? fail_errno(error, ZTI_BAD_OUTPUT, "cannot build the object")
                              : libelf_failed(error, ZTI_BAD_OUTPUT, "cannot build the object");
    if (!VEC_RESERVE(out, out->count + (size_t)size + 1))
        return no_memory(error);
    if (pread(builder->fd, out->items + out->count, (size_t)size, 0) != size)
        return fail_errno(error, ZTI_BAD_OUTPUT, "cannot build the object");
    out->count += (size_t)size;
    return true;
}

bool builder_finish(struct builder *builder, struct buffer *out, zti_error *error)
{
    const bool written = write_out(builder, out, error);
    elf_end(builder->elf);
    if (builder->fd >= 0)
        close(builder->fd);
    free(builder->strings.items);
    arena_free(&builder->arena);
    return written;
}
