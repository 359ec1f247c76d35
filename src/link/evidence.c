#include "link/evidence.h"

#include "abi/dialect.h"
#include "abi/layout.h"
#include "abi/member_name.h"
#include "abi/spell.h"
#include "base/str.h"

enum { LONGEST_PREFIX = 4096 };

struct class_member {
    struct evidence *owner;
    enum member_kind kind;
    bool is_defined, is_needed;
};

/* Names that lead to the evidence of a class. */
struct class_table {
    struct names names;
    VEC(struct evidence *) entries;
};

struct gathering {
    struct link_map *map;
    struct link_evidence *found;
    struct class_table by_spelling, by_prefix;
    bool is_prefix_length[LONGEST_PREFIX];
    struct names member_symbols;
    VEC(struct class_member) members; /* by number in member_symbols */
    const struct loaded_module *loaded;
    bool is_sanitized; /* that module */
};

static bool enter(struct class_table *table, const char *name, struct evidence *evidence)
{
    const size_t number = names_add(&table->names, name);
    return number != NOT_FOUND &&
           (number < table->entries.count || VEC_PUSH(&table->entries, evidence));
}

static struct evidence *look_up(const struct class_table *table, const char *name)
{
    const size_t number = names_find(&table->names, name);
    return number < table->entries.count ? table->entries.items[number] : nullptr;
}

static void class_table_free(struct class_table *table)
{
    names_free(&table->names);
    free(table->entries.items);
}

static struct evidence *with_prefix(const struct gathering *gathering, struct span prefix)
{
    char text[LONGEST_PREFIX];
    return copy_text(text, sizeof text, prefix) ? look_up(&gathering->by_prefix, text) : nullptr;
}

static struct evidence *of_symbol(const struct gathering *gathering, const char *symbol)
{
    return starts_with(symbol, "_ZT") && symbol[PREFIX_LENGTH - 1]
               ? with_prefix(gathering, member_prefix(name_in(symbol)))
               : nullptr;
}

static bool add_class(struct gathering *gathering, const struct need *need, struct evidence **slot)
{
    struct arena *arena = &gathering->map->arena;
    const char *spelling = plain_spelling(arena, need->type);
    struct evidence *evidence = look_up(&gathering->by_spelling, spelling);
    if (!evidence && (evidence = arena_array(arena, 1, sizeof *evidence)))
        *evidence = (struct evidence){};
    if (!evidence || !enter(&gathering->by_spelling, spelling, evidence))
        return false;
    *slot = evidence;
    gathering->found->lacks_plain_name |= !dialect_shown_by(need->type);
    evidence->lacks_vtable |= need->letter != 'I';
    if (need->last_user &&
        (!evidence->last_user || evidence->last_user->number < need->last_user->number))
        evidence->last_user = need->last_user;
    if (!need_symbol(need)[0] || needed_code(need))
        return true;
    evidence->mangled = name_in(need_symbol(need));
    const struct span prefix = member_prefix(evidence->mangled);
    gathering->is_prefix_length[prefix.size % LONGEST_PREFIX] = true;
    return enter(&gathering->by_prefix, arena_copy_n(arena, prefix.data, prefix.size), evidence);
}

/* The members of the classes. */

/* By how a member's name ends, mangled or spelled. */
static bool is_from_moc(const char *name)
{
    static const char *const endings[][2] = {
        {"10metaObjectEv", "::metaObject() const"},
        {"16staticMetaObjectE", "::staticMetaObject"},
        {"11qt_metacastEPKc", "::qt_metacast(char const*)"},
        {"11QMetaObject4CallEiPPv", "QMetaObject::Call, int, void**)"},
    };
    const struct span whole = span_of(name);
    for (size_t i = 0; strstr(name, "eta") && i < COUNT_OF(endings); i++)
        if (span_ends(whole, endings[i][0]) || span_ends(whole, endings[i][1]))
            return true;
    return false;
}

static void note_undefined(struct evidence *evidence, enum member_kind kind, const char *spelling)
{
    evidence->lacks_constructor |= kind == MEMBER_CONSTRUCTOR;
    if (is_from_moc(spelling))
        evidence->moc = MOC_UNDEFINED;
    if (kind != MEMBER_FUNCTION)
        return;
    for (size_t i = 0; i < evidence->suspect_count; i++)
        if (equal(evidence->suspects[i], spelling))
            return;
    evidence->has_more_suspects = evidence->suspect_count == MOST_SUSPECTS;
    if (!evidence->has_more_suspects)
        evidence->suspects[evidence->suspect_count++] = spelling;
}

static bool note_member(struct gathering *gathering, const struct symbol *symbol,
                        struct evidence *owner, enum member_kind kind)
{
    const size_t number = names_add(&gathering->member_symbols, symbol->name);
    if (number == NOT_FOUND ||
        (number == gathering->members.count &&
         !VEC_PUSH(&gathering->members, ((struct class_member){owner, kind}))))
        return false;
    struct class_member *member = &gathering->members.items[number];
    const bool is_defined = symbol->traits & ZTI_DEFINED;
    const bool is_strong = !(symbol->traits & (ZTI_WEAK | ZTI_UNIQUE));
    member->is_defined |= is_defined;
    member->is_needed |= !is_defined && is_strong && !gathering->loaded->left_out;
    if (is_defined && (symbol->traits & ZTI_FORWARDED))
        owner->stub = gathering->loaded;
    if (is_defined && is_strong && (symbol->traits & ZTI_GLOBAL) && !owner->home)
        owner->home = gathering->loaded;
    if (is_defined && is_from_moc(symbol->name))
        owner->moc = MOC_LINKED;
    return true;
}

static bool try_as_member(struct gathering *gathering, const struct symbol *symbol,
                          const char *nested)
{
    gathering->found->has_meta_objects |= is_from_moc(nested);
    for (size_t i = 1; i < LONGEST_PREFIX && nested[i - 1]; i++) {
        const enum member_kind kind =
            gathering->is_prefix_length[i] ? kind_of_member(nested + i) : NOT_A_MEMBER;
        struct evidence *owner = kind ? with_prefix(gathering, (struct span){nested, i}) : nullptr;
        if (owner)
            return note_member(gathering, symbol, owner, kind);
    }
    return true;
}

static bool visit(void *context, const struct symbol *symbol)
{
    struct gathering *gathering = context;
    const char *nested = nested_part(symbol->name);
    if (nested)
        return try_as_member(gathering, symbol, nested);
    if (!(symbol->traits & ZTI_DEFINED))
        gathering->is_sanitized |=
            starts_with(symbol->name, "__ubsan_handle_dynamic_type_cache_miss");
    return true;
}

static bool note_use(void *context, const struct occurrence *at)
{
    const struct gathering *gathering = context;
    struct evidence *evidence = of_symbol(gathering, at->record->symbol);
    const bool is_vtable = letter_of(at->record->symbol) != 'I';
    if (evidence) {
        evidence->has_plain_use |= is_vtable || !gathering->is_sanitized;
        evidence->is_home_a_user |= is_vtable && evidence->home == at->loaded;
    }
    return true;
}

static void note_bases(const struct gathering *gathering, const record_vec *records)
{
    for (size_t i = 0; i < records->count; i++)
        for (size_t j = 0; records->items[i].bases && j < records->items[i].base_count; j++) {
            const char *symbol = records->items[i].bases[j].symbol;
            struct evidence *base = symbol ? of_symbol(gathering, symbol) : nullptr;
            if (base)
                base->has_plain_use = true;
        }
}

static bool read_module(struct gathering *gathering, const struct loaded_module *loaded,
                        zti_error *error)
{
    gathering->loaded = loaded;
    gathering->is_sanitized = false;
    if (!module_symbols(module_of(loaded), visit, gathering, error))
        return false;
    if (gathering->is_sanitized && !loaded->left_out)
        note_bases(gathering, &module_of(loaded)->records);
    return loaded->left_out || each_need_of(loaded, note_use, gathering);
}

static void read_log(struct gathering *gathering, zti_strings members)
{
    struct arena *arena = &gathering->map->arena;
    for (size_t i = 0; i < members.count; i++) {
        const char *member = members.items[i];
        const char *spelling = nested_part(member) ? spell_type(arena, nullptr, member) : member;
        gathering->found->lacks_plain_name |= !dialect_shown_by(spelling);
        struct span owner = {};
        const enum member_kind kind = kind_of_spelled_member(spelling, &owner);
        struct evidence *evidence =
            kind ? look_up(&gathering->by_spelling,
                           plain_spelling(arena, arena_copy_n(arena, owner.data, owner.size)))
                 : nullptr;
        if (evidence)
            note_undefined(evidence, kind, spelling);
    }
}

static bool find_members(struct gathering *gathering, zti_error *error)
{
    struct link_map *map = gathering->map;
    for (size_t i = 0; i < map->modules.count; i++)
        if (module_has_contents(module_of(map->modules.items[i])) &&
            !read_module(gathering, map->modules.items[i], error))
            return false;
    for (size_t i = 0; i < map->modules.count; i++)
        read_log(gathering, module_of(map->modules.items[i])->log.members);
    for (size_t i = 0; i < gathering->members.count; i++) {
        const struct class_member *member = &gathering->members.items[i];
        if (member->is_needed && !member->is_defined)
            note_undefined(
                member->owner, member->kind,
                spell_type(&map->arena, nullptr, gathering->member_symbols.list.items[i]));
    }
    return true;
}

/* The classes under their other names. */

static bool find_other_names(struct gathering *gathering)
{
    struct link_map *map = gathering->map;
    struct class_table by_key = {};
    struct arena scratch = {};
    bool ok = true;
    for (size_t i = 0; ok && i < gathering->by_spelling.entries.count; i++) {
        struct evidence *evidence = gathering->by_spelling.entries.items[i];
        if (!evidence->mangled || may_have_other_name(evidence->mangled))
            ok = enter(&by_key,
                       neutral_spelling(&scratch, gathering->by_spelling.names.list.items[i]),
                       evidence);
    }
    for (size_t i = 0; ok && by_key.entries.count && i < map->definitions.count; i++) {
        const struct copies *copies = &map->definitions.items[i];
        const char *type = name_in(copies->symbol);
        struct evidence *evidence =
            may_have_other_name(type) ? look_up(&by_key, neutral_name(&scratch, type)) : nullptr;
        if (evidence && !evidence->other_name && !same(evidence->mangled, type))
            evidence->other_name = copies->items;
    }
    class_table_free(&by_key);
    arena_free_scratch(&scratch, &map->arena);
    return ok && !map->arena.failed;
}

bool gather_evidence(struct link_map *map, const need_vec *needs, struct link_evidence *found,
                     zti_error *error)
{
    *found =
        (struct link_evidence){arena_array(&map->arena, needs->count, sizeof(struct evidence *))};
    struct gathering gathering = {map, found};
    bool ok = !map->arena.failed;
    for (size_t i = 0; ok && i < needs->count; i++)
        ok = add_class(&gathering, &needs->items[i], &found->of_need[i]);
    ok = ((ok && find_other_names(&gathering)) || no_memory(error)) &&
         find_members(&gathering, error);
    class_table_free(&gathering.by_spelling);
    class_table_free(&gathering.by_prefix);
    names_free(&gathering.member_symbols);
    free(gathering.members.items);
    return ok && arena_ok(&map->arena, error);
}
