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
    free(image);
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

static struct image *open_stub(const struct image_input *input, zti_error *error)
{
    struct stub_image *image = malloc(sizeof *image);
    if (!image) {
        (void)no_memory(error);
        return NULL;
    }
    image->base = (struct image){.bytes = input->bytes, ZTI_MODULE_LIBRARY, .symbol_prefix = "_"};
    if (!stub_read(&image->stub, input->bytes, input->arch, error) ||
        !keep_linkage(&image->stub, input->arena, &image->base.linkage, error)) {
        close_stub(&image->base);
        return NULL;
    }
    image->base.target = image->stub.target;
    image->base.address_digits = 2 * target_pointer_size(&image->stub.target);
    return &image->base;
}

static bool walk_symbols(struct image *image, const struct symbol_walk *walk, zti_error *error)
{
    (void)error;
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
    .open = open_stub,
    .close = close_stub,
    .walk_symbols = walk_symbols,
    .load_pointers = load_no_pointers,
    .pointer_at = no_pointer_at,
    .search_pointers = search_no_pointers,
};
