#include "format/elf/writer.h"

#include "abi/gpu.h"
#include "base/vec.h"
#include "format/elf/tables.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* elf_update needs a file that it can size and map, which pipes and devices are not. */
static int open_scratch_file(void)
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

static bool begin_file(struct writer *writer, uint8_t osabi)
{
    const zti_target *target = writer->target;
    writer->fd = open_scratch_file();
    if (writer->fd < 0)
        return false;
    writer->elf = elf_begin(writer->fd, ELF_C_WRITE_MMAP, NULL);
    GElf_Ehdr header;
    if (!gelf_newehdr(writer->elf, writer->identity.elf_class == 64 ? ELFCLASS64 : ELFCLASS32) ||
        !gelf_getehdr(writer->elf, &header))
        return false;
    header.e_ident[EI_DATA] = target->row->big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    header.e_ident[EI_OSABI] = osabi;
    const unsigned code_object = gpu_code_object_version(target);
    header.e_ident[EI_ABIVERSION] =
        (uint8_t)(code_object ? code_object - CODE_OBJECT_PAST_ABI_VERSION : 0);
    header.e_type = ET_REL;
    header.e_machine = writer->identity.machine;
    header.e_version = EV_CURRENT;
    header.e_flags = writer->identity.flags;
    header.e_shstrndx = STRTAB_SECTION;
    return gelf_update_ehdr(writer->elf, &header);
}

void writer_begin(struct writer *writer, const zti_target *target, uint8_t osabi,
                  size_t symbol_count)
{
    *writer = (struct writer){target, machine_of(target->row), identity_of_target(target),
                              .section_count = 1};
    libelf_clear();
    writer->failed = !begin_file(writer, osabi);
    writer_string(writer, "", "");
    const GElf_Shdr strtab = {
        .sh_name = writer_string(writer, "", ".strtab"), .sh_type = SHT_STRTAB, .sh_addralign = 1};
    writer->string_data = writer_section(writer, strtab, ELF_T_BYTE, 0);
    const GElf_Shdr symtab = {.sh_name = writer_string(writer, "", ".symtab"),
                              .sh_type = SHT_SYMTAB,
                              .sh_link = STRTAB_SECTION,
                              .sh_info = 1,
                              .sh_addralign = writer->identity.elf_class / 8};
    writer->symbol_data = writer_section(writer, symtab, ELF_T_SYM, symbol_count);
}

uint32_t writer_string(struct writer *writer, const char *prefix, const char *text)
{
    const size_t offset = writer->strings.count;
    buffer_add_text(&writer->strings, prefix);
    buffer_add(&writer->strings, text, strlen(text) + 1);
    return (uint32_t)offset;
}

Elf_Data *writer_section(struct writer *writer, GElf_Shdr header, Elf_Type type, size_t count)
{
    if (writer->failed)
        return NULL;
    const size_t size = gelf_fsize(writer->elf, type, count, EV_CURRENT);
    void *contents = arena_array(&writer->arena, size, 1);
    Elf_Scn *section = elf_newscn(writer->elf);
    /* When memory runs out, elf_newscn can hand back a section that is only half made. */
    Elf_Data *data = libelf_has_failed() ? NULL : elf_newdata(section);
    if (type != ELF_T_BYTE)
        header.sh_entsize = gelf_fsize(writer->elf, type, 1, EV_CURRENT);
    if (!contents || !data || !gelf_update_shdr(section, &header)) {
        writer->failed = true;
        return NULL;
    }
    writer->section_count++;
    data->d_buf = memset(contents, 0, size);
    data->d_size = size;
    data->d_type = type;
    data->d_align = (size_t)header.sh_addralign;
    return data;
}

char *writer_bytes_section(struct writer *writer, GElf_Shdr header, struct span bytes)
{
    const Elf_Data *data = writer_section(writer, header, ELF_T_BYTE, bytes.size);
    return data ? memcpy(data->d_buf, bytes.data, bytes.size) : NULL;
}

void writer_symbol(struct writer *writer, size_t index, GElf_Sym symbol)
{
    writer->failed = writer->failed || !gelf_update_sym(writer->symbol_data, (int)index, &symbol);
}

static bool write_out(struct writer *writer, struct buffer *out, zti_error *error)
{
    if (writer->strings.failed || writer->arena.failed)
        return no_memory(error);
    if (writer->fd < 0)
        return fail_errno(error, ZTI_BAD_OUTPUT, "cannot make a scratch file");
    if (writer->failed)
        return libelf_failed(error, ZTI_BAD_OUTPUT, "cannot build the object");
    writer->string_data->d_buf = writer->strings.items;
    writer->string_data->d_size = writer->strings.count;
    const int64_t size = elf_update(writer->elf, ELF_C_WRITE_MMAP);
    if (size < 0)
        return errno == EFBIG ? fail_errno(error, ZTI_BAD_OUTPUT, "cannot build the object")
                              : libelf_failed(error, ZTI_BAD_OUTPUT, "cannot build the object");
    if (!VEC_RESERVE(out, out->count + (size_t)size + 1))
        return no_memory(error);
    if (pread(writer->fd, out->items + out->count, (size_t)size, 0) != size)
        return fail_errno(error, ZTI_BAD_OUTPUT, "cannot build the object");
    out->count += (size_t)size;
    return true;
}

bool writer_finish(struct writer *writer, struct buffer *out, zti_error *error)
{
    const bool written = write_out(writer, out, error);
    elf_end(writer->elf);
    if (writer->fd >= 0)
        close(writer->fd);
    free(writer->strings.items);
    arena_free(&writer->arena);
    return written;
}
