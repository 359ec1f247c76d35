#include "jobs/diff/pairs.h"

#include "abi/layout.h"
#include "base/str.h"
#include "jobs/diff/slices.h"

static unsigned recorded_by_module(const struct module *module)
{
    if (module->saved)
        return module->saved;
    if (module_has_contents(module))
        return RECORDS_TYPEINFOS | RECORDS_CONTENTS | RECORDS_UNEXPORTED | RECORDS_ODDITIES |
               RECORDS_VTABLES |
               (module->info.kind == ZTI_MODULE_LIBRARY ? RECORDS_VERSIONS | RECORDS_DEFAULTS : 0U);
    /* A list of type_info alone, as `zti nm` prints, does not say that there were no vtables. */
    const bool has_vtables = module->vtable_symbols.count;
    const bool has_only_vtables =
        has_vtables && !module->records.count && !module->list.has_other_symbols;
    return (!has_only_vtables ? RECORDS_TYPEINFOS : 0U) | (has_vtables ? RECORDS_VTABLES : 0U) |
           (module->list.has_versions ? RECORDS_VERSIONS : 0U) |
           (module->list.marks_defaults ? RECORDS_DEFAULTS : 0U);
}

/* An import library or a .tbd file names what another file holds. */
static bool is_stub(const zti_file *file)
{
    bool has_names = false;
    for (size_t i = 0; i < file->modules.count; i++) {
        const record_vec *records = &file->modules.items[i].records;
        for (size_t j = 0; j < records->count; j++) {
            if (is_own(&records->items[j]) && !(records->items[j].traits & ZTI_FORWARDED))
                return false;
            has_names |= is_own(&records->items[j]);
        }
    }
    return has_names;
}

unsigned recorded_by(const zti_file *file)
{
    unsigned recorded = file->options.flags & READ_VTABLES ? ~0U : ~(unsigned)RECORDS_VTABLES;
    for (size_t i = 0; i < file->modules.count; i++)
        recorded &= recorded_by_module(&file->modules.items[i]);
    return is_stub(file) ? recorded & ~(unsigned)(RECORDS_CONTENTS | RECORDS_UNEXPORTED) : recorded;
}

static bool is_spelled(const char *symbol)
{
    return symbol[0] != '_';
}

static bool counts(const struct comparison *comparison, const struct copy *copy)
{
    /* No program refers to a construction vtable, and compilers differ in which they name. */
    if (starts_with(copy->symbol, "_ZTC") || starts_with(copy->symbol, "construction "))
        return false;
    /* What is re-exported is still on offer. */
    if (copy->traits & ZTI_FORWARDED)
        return true;
    /* A list has only what nm shows as global, copy relocations included. */
    if (!both_record(comparison, RECORDS_CONTENTS))
        return (copy->traits & (ZTI_DEFINED | ZTI_GLOBAL)) == (ZTI_DEFINED | ZTI_GLOBAL);
    return (copy->traits & (ZTI_DEFINED | ZTI_COPIED)) == ZTI_DEFINED &&
           !((copy->traits & ZTI_INCOMPLETE) && both_record(comparison, RECORDS_ODDITIES));
}

/*
 * A local copy beside a global one is dead: `ld -r` leaves the bytes of a weak definition that it
 * replaced. Of several global ones in an archive, a linker takes the first.
 */
static void add_copy(const struct copy **first, struct copy *copy)
{
    const uint32_t linkage = ZTI_GLOBAL | ZTI_EXPORTED;
    const bool is_global = copy->traits & linkage;
    if (*first && ((*first)->traits & linkage)) {
        /* readelf lists a symbol again from the full table, where it has no version. */
        const bool is_repeat =
            !copy->version && !module_has_contents(copy->module) && !copy->module->saved;
        if (!is_global || is_repeat || same((*first)->version, copy->version))
            return;
    } else if (is_global) {
        *first = nullptr;
    }
    copy->next = *first;
    *first = copy;
}

struct pairing {
    struct comparison *comparison;
    const char *soname;            /* the one library to take from a list of several, or NULL */
    VEC(struct copy *) spelled[2]; /* those that a list gave demangled */
    struct names spellings;        /* without spaces */
    string_vec symbols;            /* by number in spellings */
    enum { TAKE_ALL, TAKE_EXPORTS, TAKE_PAIRED_EXPORTS } taking;
};

static bool place(struct comparison *comparison, struct copy *copy, enum side side)
{
    const size_t number = names_add(&comparison->symbols, copy->symbol);
    if (number == NOT_FOUND ||
        (number == comparison->pairs.count && !VEC_PUSH(&comparison->pairs, (struct pair){})))
        return false;
    add_copy(&comparison->pairs.items[number].sides[side], copy);
    return true;
}

static bool take(struct pairing *pairing, const zti_typeinfo *head, struct copy found,
                 enum side side)
{
    found.symbol = head->symbol;
    found.version = head->version;
    found.traits = head->traits;
    if (!counts(pairing->comparison, &found) ||
        (pairing->soname && !same(head->library, pairing->soname)) ||
        (pairing->taking != TAKE_ALL && !(found.traits & ZTI_EXPORTED)) ||
        (pairing->taking == TAKE_PAIRED_EXPORTS &&
         !names_has(&pairing->comparison->symbols, found.symbol)))
        return true;
    struct copy *copy = arena_array(&pairing->comparison->scratch, 1, sizeof *copy);
    if (!copy)
        return false;
    *copy = found;
    return is_spelled(copy->symbol) ? VEC_PUSH(&pairing->spelled[side], copy)
                                    : place(pairing->comparison, copy, side);
}

/* A Debian symbols file has a part for each library of its package. */
static const char *part_to_take(const struct module *list, const zti_file *other)
{
    const char *soname = list->info.kind == ZTI_MODULE_LIST && other->modules.count == 1
                             ? module_soname(&other->modules.items[0])
                             : nullptr;
    for (size_t i = 0; soname && i < list->list.library_count; i++)
        if (equal(list->list.libraries[i], soname))
            return soname;
    return nullptr;
}

static bool take_module(struct pairing *pairing, const struct module *module, enum side side)
{
    const bool typeinfos = both_record(pairing->comparison, RECORDS_TYPEINFOS);
    const bool vtables = both_record(pairing->comparison, RECORDS_VTABLES);
    pairing->soname = part_to_take(module, pairing->comparison->files[!side]);
    bool ok = true;
    for (size_t i = 0; ok && typeinfos && i < module->records.count; i++) {
        const zti_typeinfo *record = &module->records.items[i];
        ok = take(pairing, record, (struct copy){.record = record, .module = module}, side);
    }
    for (size_t i = 0; ok && vtables && i < module->vtables.count; i++) {
        const zti_vtable *vtable = &module->vtables.items[i].info;
        const zti_vtable *contents = vtable->flags & ZTI_VTABLE_HAS_ENTRIES ? vtable : nullptr;
        ok =
            take(pairing, &vtable->head, (struct copy){.vtable = contents, .module = module}, side);
    }
    return ok;
}

static bool take_file(struct pairing *pairing, enum side side)
{
    const zti_file *file = pairing->comparison->files[side];
    bool ok = true;
    for (size_t i = 0; ok && i < file->modules.count; i++)
        if (is_in_slice(&file->modules.items[i], pairing->comparison->arch))
            ok = take_module(pairing, &file->modules.items[i], side);
    return ok;
}

/* A library that both sides re-export matters only for what moved into it, or out of it. */
static bool take_reexports(struct pairing *pairing, enum side side, bool only_dropped)
{
    const struct reexports *reexports = pairing->comparison->reexports[side];
    pairing->taking = only_dropped ? TAKE_EXPORTS : TAKE_PAIRED_EXPORTS;
    bool ok = true;
    for (size_t i = 0; ok && reexports && i < reexports->all.count; i++) {
        const struct reexport *each = reexports->all.items[i];
        if (each->file && (!only_dropped || is_dropped(pairing->comparison, each)))
            ok = take_module(pairing, module_of(&each->loaded), side);
    }
    return ok;
}

/* Demanglers differ in their spaces, as in "> >". */
static const char *without_spaces(struct arena *arena, const char *text)
{
    char *copy = arena_array(arena, strlen(text) + 1, 1);
    size_t length = 0;
    for (; copy && *text; text++)
        if (*text != ' ')
            copy[length++] = *text;
    if (copy)
        copy[length] = '\0';
    return copy ? copy : "";
}

static bool learn_spelling(struct pairing *pairing, const char *symbol, unsigned flags)
{
    zti_error error;
    char *text = zti_demangle(symbol, flags, &error);
    if (!text)
        return error.status != ZTI_NO_MEMORY;
    const size_t number =
        names_add(&pairing->spellings, without_spaces(&pairing->comparison->scratch, text));
    free(text);
    return number != NOT_FOUND &&
           (number < pairing->symbols.count || VEC_PUSH(&pairing->symbols, symbol));
}

/* Only a compiler can mangle a template, so Debian's (c++) entries meet the rest demangled. */
static bool place_spelled(struct pairing *pairing)
{
    struct comparison *comparison = pairing->comparison;
    bool ok = true;
    for (size_t i = 0; ok && i < comparison->symbols.list.count; i++)
        ok = learn_spelling(pairing, comparison->symbols.list.items[i], ZTI_DEMANGLE_VERBOSE) &&
             learn_spelling(pairing, comparison->symbols.list.items[i], 0);
    for (enum side side = OLD; side <= NEW; side++) {
        for (size_t i = 0; ok && i < pairing->spelled[side].count; i++) {
            struct copy *copy = pairing->spelled[side].items[i];
            const size_t number =
                names_add(&pairing->spellings, without_spaces(&comparison->scratch, copy->symbol));
            ok = number != NOT_FOUND &&
                 (number < pairing->symbols.count || VEC_PUSH(&pairing->symbols, copy->symbol));
            copy->symbol = ok ? pairing->symbols.items[number] : copy->symbol;
            ok = ok && place(comparison, copy, side);
        }
    }
    return ok;
}

/* Most symbols are on both sides, so the larger has nearly all. */
static bool reserve_pairs(struct comparison *comparison)
{
    size_t counts[2] = {0, 0};
    for (enum side side = OLD; side <= NEW; side++)
        for (size_t i = 0; i < comparison->files[side]->modules.count; i++) {
            const struct module *module = &comparison->files[side]->modules.items[i];
            counts[side] +=
                module_is_linked(module) ? module->records.count + module->vtables.count : 0;
        }
    const size_t likely = counts[counts[OLD] > counts[NEW] ? OLD : NEW] / 2 * 3;
    return names_reserve(&comparison->symbols, likely) && VEC_RESERVE(&comparison->pairs, likely);
}

bool pair_up(struct comparison *comparison)
{
    struct pairing pairing = {comparison};
    names_free(&comparison->symbols);
    comparison->pairs.count = 0;
    bool ok = reserve_pairs(comparison) && take_file(&pairing, OLD) && take_file(&pairing, NEW) &&
              take_reexports(&pairing, OLD, true) && take_reexports(&pairing, OLD, false) &&
              take_reexports(&pairing, NEW, false);
    if (ok && (pairing.spelled[OLD].count || pairing.spelled[NEW].count))
        ok = place_spelled(&pairing);
    for (size_t i = 0; ok && i < comparison->pairs.count; i++) {
        struct pair *pair = &comparison->pairs.items[i];
        pair->class =
            any_copy(pair)->record ? pair : class_named(comparison, any_copy(pair)->symbol);
        if (starts_with(any_copy(pair)->symbol, VTABLE_PREFIX))
            (pair->class ? pair->class : pair)->vtable = pair;
    }
    names_free(&pairing.spellings);
    free(pairing.symbols.items);
    free(pairing.spelled[OLD].items);
    free(pairing.spelled[NEW].items);
    return ok;
}
