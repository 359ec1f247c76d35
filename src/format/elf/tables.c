#include "format/elf/tables.h"

#include <errno.h>

void set_libelf_error(zti_error *error, zti_status status, const char *doing)
{
    /* libelf's own codes are private, so after a failure errno tells a lack of memory. */
    if (errno == ENOMEM)
        (void)no_memory(error);
    else
        error_set(error, status, "%s: %s", doing, elf_errmsg(-1));
}

void libelf_clear()
{
    elf_errno();
    errno = 0;
}

bool libelf_has_failed()
{
    return elf_errmsg(0) != nullptr;
}

const char *section_name(const struct elf_image *image, const struct section *section)
{
    const struct span names = image->section_names < image->sections.count
                                  ? ready(image, image->sections.items[image->section_names].bytes)
                                  : span_of("");
    return is_string_table(names) && section->name < names.size ? names.data + section->name : "";
}

size_t entry_size(const struct elf_image *image, Elf_Type type)
{
    return gelf_fsize(image->elf, type, 1, EV_CURRENT);
}

static bool from_data(const struct elf_image *image, const Elf_Data *data, Elf_Type type,
                      struct table *table, zti_error *error)
{
    /* When it cannot allocate a converted copy, libelf still hands out the descriptor. */
    if (!data || libelf_has_failed())
        return libelf_failed(error, ZTI_BAD_INPUT, "damaged ELF file");
    if (data->d_type != type || (data->d_size && !data->d_buf))
        return damaged(error, "a table is not of the type its use needs");
    *table = (struct table){data->d_buf, data->d_size / entry_size(image, type)};
    return true;
}

bool section_table(const struct elf_image *image, size_t section, Elf_Type type,
                   struct table *table, zti_error *error)
{
    ready(image, image->sections.items[section].bytes);
    libelf_clear();
    return from_data(image, elf_getdata(elf_getscn(image->elf, section), nullptr), type, table,
                     error);
}

bool span_table(const struct elf_image *image, struct span bytes, Elf_Type type,
                struct table *table, zti_error *error)
{
    *table = (struct table){};
    ready(image, bytes);
    const size_t size = bytes.size - bytes.size % entry_size(image, type);
    libelf_clear();
    return !size || from_data(image,
                              elf_getdata_rawchunk(image->elf, bytes.data - image->base.bytes.data,
                                                   size, type),
                              type, table, error);
}
