/* For write_object.c and its helpers: sections and symbols under construction, on top of libelf. */
#ifndef ZTI_FORMAT_ELF_WRITER_H
#define ZTI_FORMAT_ELF_WRITER_H

#include "base/arena.h"
#include "base/buffer.h"
#include "format/elf/machines.h"

#include <gelf.h>

/* Sections and symbols share one string table. */
enum { STRTAB_SECTION = 1, SYMTAB_SECTION = 2 };

/* After a failure the calls do nothing, and writer_finish reports it. */
struct writer {
    const zti_target *target;
    const struct machine *machine;
    struct elf_identity identity;
    Elf *elf;
    int fd;
    struct arena arena;
    struct buffer strings;
    Elf_Data *string_data, *symbol_data;
    size_t section_count;
    bool failed;
};

/* Every symbol but the null one is global. */
void writer_begin(struct writer *writer, const zti_target *target, uint8_t osabi,
                  size_t symbol_count);

/* Adds `prefix` and `text` as one string, and gives its offset. */
uint32_t writer_string(struct writer *writer, const char *prefix, const char *text);

/* The next section, with `count` zeroed entries of `type`. NULL after a failure. */
Elf_Data *writer_section(struct writer *writer, GElf_Shdr header, Elf_Type type, size_t count);

/* The next section, with a copy of `bytes`, which is returned. NULL after a failure. */
char *writer_bytes_section(struct writer *writer, GElf_Shdr header, struct span bytes);

void writer_symbol(struct writer *writer, size_t index, GElf_Sym symbol);

/* Appends the file to `out`, and releases the writer. */
bool writer_finish(struct writer *writer, struct buffer *out, zti_error *error);

#endif
