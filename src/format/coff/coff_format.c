#include "format/coff/coff_format.h"

#include "base/str.h"
#include "format/coff/headers.h"
#include "format/coff/microsoft.h"
#include "format/coff/open.h"
#include "format/coff/pointers.h"
#include "format/coff/relocations.h"
#include "format/coff/symbols.h"
#include "format/coff/write_object.h"

static bool recognise(struct span start)
{
    return coff_form_of(start) != HEADER_NONE;
}

static bool is_foreign(struct span start, const zti_target *target)
{
    struct coff_header header;
    return coff_read_header(start, &header, nullptr) &&
           header.machine != coff_machine_of(target)->number;
}

static const char *symbol_prefix(const zti_target *target)
{
    return coff_machine_of(target)->symbol_prefix;
}

static struct span section_name(const struct image *base, size_t number)
{
    const struct coff_image *image = as_coff(base);
    const struct span name = image->sections.items[number].name;
    struct span digits = span_from(name, 1);
    uint64_t offset = 0;
    if (!span_starts(name, "/") || !take_number(&digits, &offset))
        return name;
    return cursor_string(&(struct cursor){span_from(image->symbols.strings, offset)});
}

const struct format coff_format = {
    .name = "COFF",
    .recognise = recognise,
    .is_foreign = is_foreign,
    .state_size = sizeof(struct coff_image),
    .open = coff_open,
    .close = coff_close,
    .walk_symbols = coff_walk_symbols,
    .bound_name = coff_bound_name,
    .letter_at = coff_letter_at,
    .section_name = section_name,
    .other_abi = coff_other_abi,
    .load_pointers = coff_load_relocations,
    .pointer_at = coff_pointer_at,
    .search_pointers = coff_search_pointers,
    .symbol_prefix = symbol_prefix,
    .write = coff_write_object,
};
