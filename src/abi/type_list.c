/* The types of a target, with their sizes and formats. */
#include "abi/set.h"
#include "abi/spell.h"
#include "base/str.h"

static unsigned size_on(const zti_target *target, const struct type_row *type)
{
    const struct data_model *model = &target->row->model;
    switch (type->size) {
    case AS_INT:
        return model->int_size;
    case AS_LONG:
        return model->long_size;
    case AS_POINTER:
        return model->pointer_size;
    case AS_WCHAR:
        return target->system == MINGW ? 2 : model->int_size;
    case AS_CHAR32:
        return model->char32_size;
    case AS_DOUBLE:
    case AS_LONG_DOUBLE:
        return model->double_size;
    case AS_WIDEST:
        return 16;
    default:
        return type->size;
    }
}

static struct long_double layout_on(const zti_target *target, const struct type_row *type)
{
    if (equal(type->code, target->long_double.code))
        return target->long_double;
    const struct long_double usual = target->row->long_double;
    if (type->size == AS_WIDEST ? usual.format == X87 || usual.format == QUAD
                                : type->format == QUAD && usual.format == QUAD)
        return usual;
    const bool is_wide = (type->flags & WIDE_ALIGNED) && target->row->processor == I386;
    const unsigned size = size_on(target, type);
    const unsigned most = is_wide || size > 16 ? size : target->row->model.most_alignment;
    enum float_format format = type->format;
    if (format == DOUBLE && size == 4)
        format = SINGLE;
    else if (equal(type->code, "g") && target_is_powerpc(target))
        format = IBM;
    return (struct long_double){type->code, format, (uint8_t)size,
                                (uint8_t)(size < most ? size : most)};
}

static zti_type describe(const zti_target *target, const struct type_row *type)
{
    const struct long_double layout = layout_on(target, type);
    zti_type described = {
        .spelling = spell_row(target, type),
        .code = type->code,
        .size = layout.size,
        .alignment = layout.alignment,
        .format = float_format_name(layout.format),
        .storage_only = type->flags & STORAGE_ONLY,
        .available = type_is_available(target, type),
    };
    size_t count = 0;
    for (enum named_set set = SET_CORE; set < SET_COUNT; set++)
        if (named_set_holds(target, set, type))
            described.sets[count++] = named_set_name(set);
    return described;
}

zti_type_list *zti_types(const zti_target *target, const char *set, zti_error *error)
{
    enum named_set wanted = SET_ALL;
    if (set && !named_set_find(set, &wanted, error))
        return nullptr;
    size_t rows = 0;
    while (type_row_at(rows))
        rows++;
    struct {
        zti_type_list list;
        zti_type items[];
    } *block = calloc(1, sizeof *block + rows * sizeof(zti_type));
    if (!block) {
        (void)no_memory(error);
        return nullptr;
    }
    block->list.items = block->items;
    for (size_t i = 0; i < rows; i++) {
        const struct type_row *type = type_row_at(i);
        if (named_set_holds(target, wanted, type) || (!set && type_is_available(target, type)))
            block->items[block->list.count++] = describe(target, type);
    }
    return &block->list;
}

void zti_type_list_free(zti_type_list *list)
{
    free(list);
}
