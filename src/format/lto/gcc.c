/* GCC keeps the symbols for its linker plug-in in a section of an ordinary object. */
#include "base/budget.h"
#include "format/lto/lto_image.h"

/* There are several after a relocatable link. */
static bool is_symbol_table(const struct image *native, size_t number)
{
    const struct format *format = native->format;
    return image_is_object(native) && format->section_name &&
           span_starts(format->section_name(native, number), ".gnu.lto_.symtab");
}

bool is_gcc_object(struct span bytes)
{
    struct arena arena = {};
    const struct format *format = format_of_bytes(bytes);
    struct image *native =
        format ? image_open(format, &(struct image_input){bytes, &arena}, nullptr) : nullptr;
    bool found = false;
    for (size_t i = 0; native && !found && i < native->regions.count; i++)
        found = is_symbol_table(native, i);
    image_close(native);
    arena_free(&arena);
    return found;
}

/* Each entry is a name, a group's name, a kind, a visibility, a size and a slot. */
static bool read_table(struct lto_image *image, struct span table, zti_error *error)
{
    enum kind { DEFINED, WEAK_DEFINED, UNDEFINED, WEAK_UNDEFINED };
    enum { INTERNAL = 2, SIZE_AND_SLOT = 12 };
    for (struct cursor in = {table}; in.rest.size;) {
        const char *name = cursor_string(&in).data;
        cursor_string(&in);
        const uint64_t kind = cursor_uint(&in, 1);
        const struct lto_symbol symbol = {
            .name = name,
            .is_defined = kind != UNDEFINED && kind != WEAK_UNDEFINED,
            .is_weak = kind == WEAK_DEFINED || kind == WEAK_UNDEFINED,
            .is_hidden = cursor_uint(&in, 1) >= INTERNAL,
        };
        cursor_bytes(&in, SIZE_AND_SLOT);
        if (in.overrun)
            return damaged(error);
        if (!VEC_PUSH(&image->symbols, symbol))
            return no_memory(error);
    }
    return true;
}

bool read_gcc_object(struct lto_image *image, const struct image_input *input, zti_error *error)
{
    struct image *native = image_open(format_of_bytes(input->bytes), input, error);
    if (!native)
        return false;
    image->base.target = native->target;
    uint64_t budget = input->bytes.size; /* since sections may overlap */
    bool ok = true;
    for (size_t i = 0; ok && i < native->regions.count; i++) {
        if (!is_symbol_table(native, i))
            continue;
        const struct span table = native->regions.items[i].bytes;
        ok =
            (budget_take(&budget, table.size) || damaged(error)) && read_table(image, table, error);
    }
    image_close(native);
    return ok;
}
