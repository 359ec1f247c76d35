/* For the files of this directory: ELF's tables, from libelf, aligned and in host byte order. */
#ifndef ZTI_FORMAT_ELF_TABLES_H
#define ZTI_FORMAT_ELF_TABLES_H

#include "format/elf/elf_image.h"

#include <gelf.h>

#define damaged(error, ...) bad_input(error, "damaged ELF file: " __VA_ARGS__)

struct table {
    const void *entries;
    size_t count;
};

bool section_table(const struct elf_image *image, size_t section, Elf_Type type,
                   struct table *table, zti_error *error);

/* `bytes` lie within the image. */
bool span_table(const struct elf_image *image, struct span bytes, Elf_Type type,
                struct table *table, zti_error *error);

size_t entry_size(const struct elf_image *image, Elf_Type type);

const char *section_name(const struct elf_image *image, const struct section *section);

/* For the calls that can fail and still return something. A call that succeeds may set errno. */
void libelf_clear();
bool libelf_has_failed();

/* Reports libelf's last error. */
void set_libelf_error(zti_error *error, zti_status status, const char *doing);
#define libelf_failed(error, status, doing) (set_libelf_error(error, status, doing), false)

/* The string at `offset` of a table that ends with a NUL, or NULL. */
static inline const char *string_at(struct span strings, uint64_t offset)
{
    return offset < strings.size ? strings.data + offset : nullptr;
}

static inline bool is_string_table(struct span strings)
{
    return strings.size && strings.data[strings.size - 1] == '\0';
}

#endif
