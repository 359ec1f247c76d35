#include "link/evidence.h"

#include "abi/layout.h"
#include "base/str.h"

enum { MOST_ENCLOSING = 8 };

/* The members of N1a1BE, and of 1B, have symbols that go on from _ZN1a1B and _ZN1B. */
struct class_prefix {
    struct span text;
    size_t need;
};

struct gathering {
    struct names names; /* numbered as the needs are */
    VEC(struct class_prefix) prefixes;
    struct evidence *evidence;
    const struct loaded_module *loaded;
};

static int compare_spans(struct span a, struct span b)
{
    const int order = memcmp(a.data, b.data, a.size < b.size ? a.size : b.size);
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static int compare_prefixes(const void *a, const void *b)
{
    return compare_spans(((const struct class_prefix *)a)->text,
                         ((const struct class_prefix *)b)->text);
}

static void note_member(struct gathering *gathering, struct span nested)
{
    size_t low = 0;
    for (size_t high = gathering->prefixes.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_spans(gathering->prefixes.items[middle].text, nested) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    /* A class that encloses another sorts a little before it. */
    for (size_t back = 1; back <= low && back <= MOST_ENCLOSING; back++) {
        const struct class_prefix *prefix = &gathering->prefixes.items[low - back];
        struct evidence *evidence = &gathering->evidence[prefix->need];
        if (compare_spans(prefix->text, span_upto(nested, prefix->text.size)) == 0) {
            evidence->defines_member =
                evidence->defines_member ? evidence->defines_member : gathering->loaded;
            return;
        }
    }
}

static bool visit(void *context, const struct symbol *symbol)
{
    struct gathering *gathering = context;
    if (starts_with(symbol->name, VTABLE_PREFIX)) {
        const size_t need = names_find(&gathering->names, name_in(symbol->name));
        if (need == NOT_FOUND)
            return true;
        struct evidence *evidence = &gathering->evidence[need];
        const struct loaded_module **slot =
            (symbol->traits & ZTI_DEFINED) ? &evidence->defines_vtable : &evidence->needs_vtable;
        *slot = *slot ? *slot : gathering->loaded;
    } else if ((symbol->traits & ZTI_DEFINED) && !(symbol->traits & ZTI_WEAK) &&
               (symbol->traits & ZTI_GLOBAL) && starts_with(symbol->name, "_ZN")) {
        const char *nested = symbol->name + strlen("_ZN");
        note_member(gathering, span_of(nested + strspn(nested, "rVKRO")));
    }
    return true;
}

bool gather_evidence(struct link_map *map, const occurrence_vec *needs, struct evidence *evidence,
                     zti_error *error)
{
    struct gathering gathering = {.evidence = evidence};
    bool ok = true;
    for (size_t i = 0; ok && i < needs->count; i++) {
        const zti_typeinfo *record = needs->items[i].record;
        /* A spelling from a log matches no symbol, and the space keeps it from matching a name. */
        const char *name =
            record->symbol[0] ? name_in(record->symbol) : arena_format(&map->arena, " %zu", i);
        struct span inner = span_of(name);
        if (name[0] == 'N')
            inner = span_upto(span_from(inner, 1), inner.size - 2);
        evidence[i] = (struct evidence){0};
        ok = names_add(&gathering.names, name) == i &&
             (record->kind != ZTI_KIND_UNKNOWN ||
              VEC_PUSH(&gathering.prefixes, ((struct class_prefix){inner, i})));
    }
    ok = ok || no_memory(error);
    VEC_SORT(&gathering.prefixes, compare_prefixes);
    for (size_t i = 0; ok && gathering.prefixes.count && i < map->modules.count; i++) {
        gathering.loaded = map->modules.items[i];
        if (module_has_contents(module_of(gathering.loaded)))
            ok = module_symbols(module_of(gathering.loaded), visit, &gathering, error);
    }
    names_free(&gathering.names);
    free(gathering.prefixes.items);
    return ok;
}
