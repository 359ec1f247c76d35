#include "format/macho/open.h"

#include "abi/layout.h"
#include "format/macho/chains.h"
#include "format/macho/commands.h"
#include "format/macho/dyld_info.h"
#include "format/macho/pointers.h"
#include "format/macho/symbols.h"

static bool note_signing(void *context, uint64_t place, const struct pointer *pointer)
{
    struct image *image = context;
    uint64_t word = 0;
    if (!(pointer->tags & TAG_SIGNED) || !image_uint(image, place, 8, &word))
        return true;
    image->target.markings.hardening = word >> SIGNING_SHIFT & SIGNING_MASK;
    return false;
}

/* A compiler option changes how a type_info's vptr is signed, and only those vptrs tell of it. */
static bool learn_signing(struct macho_image *image, zti_error *error)
{
    struct image *base = &image->base;
    uint32_t *marks = calloc(base->bound_count + 1, sizeof *marks);
    const bool ok = marks ? macho_load_pointers(base, error) : no_memory(error);
    for (uint32_t i = 0; ok && i < base->bound_count; i++)
        marks[i] = kind_of_vtable(macho_bound_name(base, i).data) != ZTI_KIND_UNKNOWN;
    if (ok)
        macho_search_pointers(
            base, &(struct pointer_search){0, 0, marks, base->bound_count, note_signing, base});
    free(marks);
    return ok;
}

static bool read_tables(struct macho_image *image, zti_error *error)
{
    struct image *base = &image->base;
    const bool is_object = image_is_object(base);
    if (!is_object && !image->has_loader_info)
        return bad_input(error, "linked for no loader, or for one from before Mac OS X 10.6; zti "
                                "can judge its objects, or the output of nm by name");
    if (is_object && (image->has_loader_info || image->trie.size))
        return damaged(error, "an object has the tables of a linked file");
    if (!read_bind_opcodes(image, error) || !read_chain_imports(image, error))
        return false;
    base->bound_count = is_object ? symbol_count(image) : image->bound.count;
    base->has_symtab = is_object || has_own_symbols(image);
    base->ours = is_object && image->strings.size >= sizeof OUR_MARK &&
                 memcmp(image->strings.data, OUR_MARK, sizeof OUR_MARK) == 0;
    return !base->target.signed_vptrs || learn_signing(image, error);
}

bool macho_open(struct image *base, const struct image_input *input, zti_error *error)
{
    struct macho_image *image = (struct macho_image *)base;
    return read_header_and_commands(image, input->arena, error) && read_tables(image, error);
}

void macho_close(struct image *base)
{
    struct macho_image *image = (struct macho_image *)base;
    for (size_t i = 0; i < image->segments.count; i++)
        free(image->segments.items[i].restored);
    free(image->sections.items);
    free(image->segments.items);
    free(image->bound.items);
    free(image->bound_by_name.slots);
    free(image->imports.items);
    free(image->bindings.items);
    free(image->by_place.slots);
    free(image->threads.items);
    free(image->fixups);
    arena_free(&image->export_names);
}
