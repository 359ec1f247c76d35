#include "jobs/emit/lower.h"

#include "abi/layout.h"

/* The vtables stay the runtime's: a second definition can make every throw crash. */
enum { FUNDAMENTAL_VTABLE, POINTER_VTABLE, IMPORT_COUNT };

/* `bytes` have room for it. Its name is the symbol after its own. */
static struct definition lower_typeinfo(const zti_target *target, const zti_typeinfo *record,
                                        char *bytes, size_t symbol, size_t pointee)
{
    const struct layout layout = layout_of(target);
    const unsigned most_alignment = target->row->model.most_alignment;
    const bool is_pointer = record->kind == ZTI_KIND_POINTER;
    memset(bytes, 0, (size_t)record->size);
    if (is_pointer)
        store_uint(bytes + layout.flags, layout.int_size, target->row->big_endian, record->flags);
    return (struct definition){
        .symbol = record->symbol,
        .bytes = {bytes, (size_t)record->size},
        .alignment = layout.word < most_alignment ? layout.word : most_alignment,
        .fixups = {{FIXUP_VPTR, 0, is_pointer ? POINTER_VTABLE : FUNDAMENTAL_VTABLE,
                    record->vptr.offset},
                   {FIXUP_NAME, layout.name, symbol + 1},
                   {FIXUP_POINTEE, layout.pointee, pointee}},
        .fixup_count = is_pointer ? 3 : 2,
    };
}

static struct definition lower_name(struct arena *arena, const zti_target *target, const char *name)
{
    return (struct definition){
        .symbol = arena_join(arena, NAME_PREFIX, name, strlen(name)),
        .bytes = {name, strlen(name) + 1},
        /* s390 code can only take the address of an even byte. */
        .alignment = target->row->processor == S390X ? 2 : 1,
    };
}

bool lower_records(struct arena *arena, const zti_typeinfo *records, size_t count,
                   struct object *object, zti_error *error)
{
    const char **imports = arena_array(arena, IMPORT_COUNT, sizeof *imports);
    struct definition *definitions = arena_array(arena, 2 * count, sizeof *definitions);
    if (!imports || !definitions)
        return no_memory(error);
    imports[FUNDAMENTAL_VTABLE] = kind_vtable(ZTI_KIND_FUNDAMENTAL);
    imports[POINTER_VTABLE] = kind_vtable(ZTI_KIND_POINTER);
    /* An empty object imports nothing, so that it links even without a C++ runtime. */
    object->imports = (zti_strings){imports, count ? IMPORT_COUNT : 0};
    object->definitions = definitions;
    object->definition_count = 2 * count;
    for (size_t i = 0, pointee = 0; i < count; i++) {
        const size_t symbol = IMPORT_COUNT + 2 * i;
        char *bytes = arena_array(arena, (size_t)records[i].size, 1);
        if (!bytes)
            return no_memory(error);
        pointee = records[i].kind == ZTI_KIND_FUNDAMENTAL ? symbol : pointee;
        definitions[2 * i] = lower_typeinfo(object->target, &records[i], bytes, symbol, pointee);
        definitions[2 * i + 1] = lower_name(arena, object->target, records[i].name);
    }
    return arena_ok(arena, error);
}
