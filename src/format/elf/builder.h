/* For write_object.c and its helpers: sections and symbols under construction, on top of libelf. */
#ifndef ZTI_FORMAT_ELF_BUILDER_H
#define ZTI_FORMAT_ELF_BUILDER_H

#include "base/arena.h"
#include "base/buffer.h"
#include "format/elf/machines.h"

#include <gelf.h>

/* Sections and symbols share one string table. */
enum { STRTAB_SECTION = 1, SYMTAB_SECTION = 2 };

/* After a failure the calls do nothing, and builder_finish reports it. */
struct builder {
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
void builder_begin(struct builder *builder, const zti_target *target, uint8_t osabi,
                   size_t symbol_count);

/* Adds `prefix` and `text` as one string, and gives its offset. */
uint32_t builder_string(struct builder *builder, const char *prefix, const char *text);

/* The next section, with `count` zeroed entries of `type`. NULL after a failure. */
Elf_Data *builder_section(struct builder *builder, GElf_Shdr header, Elf_Type type, size_t count);

/* The next section, with a copy of `bytes`, which is returned. NULL after a failure. */
char *builder_bytes_section(struct builder *builder, GElf_Shdr header, struct span bytes);

void builder_symbol(struct builder *builder, size_t index, GElf_Sym symbol);

/* Appends the file to `out`, and releases the builder. */
bool builder_finish(struct builder *builder, struct buffer *out, zti_error *error);

#endif
