#include "format/macho/stub_format.h"

#include "format/macho/stub.h"
#include "format/no_pointers.h"

struct stub_image {
    struct image base;
    struct stub stub;
};

static void close_stub(struct image *image)
{
    stub_free(&((struct stub_image *)image)->stub);
}

static bool keep_linkage(const struct stub *stub, struct arena *arena, struct linkage *linkage,
                         zti_error *error)
{
    const size_t count = stub->dependencies.count;
    struct dependency *dependencies =
        arena_duplicate(arena, stub->dependencies.items, count, sizeof *dependencies);
    for (size_t i = 0; dependencies && i < count; i++)
        dependencies[i].name = arena_copy(arena, dependencies[i].name);
    *linkage = (struct linkage){arena_copy(arena, stub->install_name), dependencies, count};
    for (size_t i = 0; i < stub->is_weak.count; i++)
        linkage->coalesces |= stub->is_weak.items[i];
    return arena_ok(arena, error);
}

static bool open_stub(struct image *base, const struct image_input *input, zti_error *error)
{
    struct stub *stub = &((struct stub_image *)base)->stub;
    if (!stub_read(stub, input->bytes, input->arch, error))
        return false;
    base->kind = ZTI_MODULE_LIBRARY;
    base->target = stub->target;
    return keep_linkage(stub, input->arena, &base->linkage, error);
}

static bool walk_symbols(struct image *image, const struct symbol_walk *walk, zti_error *)
{
    const struct stub *stub = &((const struct stub_image *)image)->stub;
    for (size_t i = 0; i < stub->is_weak.count; i++) {
        const char *name = stub->symbols.list.items[i];
        const bool is_weak = stub->is_weak.items[i];
        const struct symbol symbol = {
            .name = name + (name[0] == '_'),
            .place = NO_PLACE,
            .number = NOT_BOUND,
            .traits = ZTI_DEFINED | ZTI_GLOBAL | ZTI_EXPORTED | ZTI_DYNAMIC | ZTI_FORWARDED |
                      (is_weak ? ZTI_WEAK : 0U),
            .letter = is_weak ? 'W' : 'S',
        };
        if (name[0] == '_' && walk_wants(walk, symbol.name) && !walk->visit(walk->context, &symbol))
            return false;
    }
    return true;
}

const struct format stub_format = {
    .name = "stub",
    .list_slices = stub_slices,
    .state_size = sizeof(struct stub_image),
    .open = open_stub,
    .close = close_stub,
    .walk_symbols = walk_symbols,
    .load_pointers = load_no_pointers,
    .pointer_at = no_pointer_at,
    .search_pointers = search_no_pointers,
};
