#include "format/coff/import_library.h"

#include "format/coff/symbol_table.h"

/* A link needs no DLL. If it is at hand, though, it can tell what was left unexported. */
static bool stand_for(struct coff_image *image, struct arena *arena, struct span dll,
                      zti_error *error)
{
    struct dependency *dependency = arena_array(arena, 1, sizeof *dependency);
    if (!dependency)
        return no_memory(error);
    *dependency = (struct dependency){arena_copy_n(arena, dll.data, dll.size), .weak = true};
    image->base.linkage = (struct linkage){
        .dependencies = dependency, .dependency_count = 1, .is_import_member = true};
    return arena_ok(arena, error);
}

bool coff_read_short_import(struct coff_image *image, struct arena *arena, zti_error *error)
{
    enum { TYPE = 18, TYPE_MASK = 3 };
    static const char letters[] = "TDR?"; /* code, data, or a constant */
    struct cursor in = {span_from(image->base.bytes, SHORT_IMPORT_SIZE)};
    const struct span symbol = cursor_string(&in);
    const struct span dll = cursor_string(&in);
    if (in.overrun)
        return damaged(error, "an import's name has no end");
    bool is_slot = false;
    image->short_import =
        (struct short_import){coff_bare_name(image, symbol, &is_slot).data,
                              letters[load16(image->base.bytes.data + TYPE) & TYPE_MASK]};
    return stand_for(image, arena, dll, error);
}

bool coff_walk_short_import(const struct coff_image *image, const struct symbol_walk *walk)
{
    const struct symbol symbol = {
        .name = image->short_import.symbol,
        .place = NO_PLACE,
        .number = NOT_BOUND,
        .traits = ZTI_DEFINED | ZTI_GLOBAL | ZTI_EXPORTED | ZTI_FORWARDED | ZTI_DLLIMPORT,
        .letter = image->short_import.letter,
    };
    return !walk_wants(walk, symbol.name) || walk->visit(walk->context, &symbol);
}

bool coff_read_long_import(struct coff_image *image, struct arena *arena, zti_error *error)
{
    for (size_t i = 0; i < image->sections.count; i++) {
        const struct coff_section *section = &image->sections.items[i];
        image->base.linkage.is_import_member |= span_starts(section->name, ".idata$");
        /* In the other members, this section only refers to the first. */
        if (!span_is(section->name, ".idata$7") || section->relocations.size)
            continue;
        const struct span dll =
            image_string(&image->base, image->base.regions.items[i].place, LONGEST_DLL_NAME);
        if (dll.size)
            return stand_for(image, arena, dll, error);
    }
    return true;
}
