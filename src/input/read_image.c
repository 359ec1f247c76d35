#include "input/read_image.h"

#include "decode/contents.h"
#include "decode/decode.h"

static bool advance(struct module *module, enum depth depth, zti_error *error)
{
    const bool ok = decoder_advance(module->decoder, module, depth, error);
    module->info.typeinfos = module->records.items;
    module->info.typeinfo_count = module->records.count;
    return ok;
}

/*
 * Another ABI's RTTI must not pass for none. But a library that some other file led to is there
 * for its C functions.
 */
static bool check_abi(const struct module *module, struct image *image, unsigned flags,
                      zti_error *error)
{
    const bool is_users = !(flags & READ_REGULAR) || (flags & READ_IN_FOLDER);
    if (!image->format->other_abi || !is_users || module->records.count ||
        module->imported_vtable || module->holds_runtime)
        return true;
    const char *abi = image->format->other_abi(image);
    return !abi || bad_input(error, "built for %s; zti reads only the Itanium one", abi);
}

bool module_read_image(struct module *module, const struct format *format,
                       const struct image_input *input, struct read_options options,
                       zti_error *error)
{
    struct image *image = image_open(format, input, error);
    if (!image)
        return false;
    module->info.kind = image->kind;
    module->info.triple = arena_copy(input->arena, image->target.triple);
    module->info.address_digits = image->address_digits;
    module->info.symbol_prefix = symbol_prefix_of(&image->target);
    module->target = image->target;
    module->linkage = image->linkage;
    module->has_symtab = image->has_symtab;
    module->ours = image->ours;
    module->decoder = decoder_open(module, input->arena, image, options, error);
    const bool ok = module->decoder && advance(module, options.depth, error) &&
                    check_abi(module, image, options.flags, error) &&
                    (!(options.flags & READ_VTABLES) || module_load_vtables(module, error));
    if (!ok || !(options.flags & READ_KEEP_OPEN)) {
        decoder_close(module->decoder);
        module->decoder = nullptr;
    }
    return ok;
}

bool module_load_contents(struct module *module, zti_error *error)
{
    return !module->decoder || advance(module, DEPTH_CONTENTS, error);
}

bool module_load_unnamed(struct module *module, zti_error *error)
{
    return !module->decoder || advance(module, DEPTH_NAMES, error);
}

bool module_load_record(struct module *module, size_t index, zti_error *error)
{
    return !module->decoder || read_one_record(module->decoder, index, error);
}

bool module_load_vtables(struct module *module, zti_error *error)
{
    return module->decoder
               ? module_load_contents(module, error) && decoder_read_vtables(module->decoder, error)
               : module_list_vtables(module, error);
}

bool module_symbols(const struct module *module, bool (*visit)(void *, const struct symbol *),
                    void *context, zti_error *error)
{
    struct image *image = decoder_image(module->decoder);
    /* Stands unless the format has a better reason. */
    zti_error cause;
    error_set(&cause, ZTI_NO_MEMORY, "out of memory");
    return image_walk_symbols(image, &(struct symbol_walk){nullptr, visit, context}, &cause) ||
           fail(error, cause.status, "%s", cause.message);
}

void module_free(struct module *module)
{
    decoder_close(module->decoder);
    free(module->records.items);
    free(module->vtable_symbols.items);
    free(module->vtables.items);
    free(module->name_strings.items);
}
