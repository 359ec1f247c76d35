#include "decode/vtable/aliases.h"

#include "base/str.h"
#include "decode/vtable/slot_symbols.h"

constexpr uint32_t NO_ALIAS = UINT32_MAX;

enum { MOST_ANCESTORS = 64, MOST_CANDIDATES = 64, LONGEST_SCOPE = 256, LOOKAHEAD = 8 };

struct alias {
    uint64_t place;
    const char *text;
    uint32_t next; /* at the same place; once chosen among, the number of its fold or NO_ALIAS */
    uint8_t flags;
    bool is_import : 1, is_copied : 1, is_chosen : 1;
    bool is_weak : 1; /* of the first at a place: they all are */
};

/* The symbols at one place that are equally fit for a slot. */
struct fold {
    struct alias *aliases; /* by name */
    size_t count;
    bool is_one_destructor; /* of several classes, which is no folding by a linker */
};

bool reserve_aliases(struct aliases *aliases, size_t count)
{
    return VEC_RESERVE(&aliases->all, count);
}

bool add_alias(struct aliases *aliases, uint64_t place, const struct symbol *symbol)
{
    const struct alias alias = {
        place, symbol->name, NO_ALIAS, .is_import = !(symbol->traits & ZTI_DEFINED),
        .is_weak = (symbol->traits & ZTI_DEFINED) && (symbol->traits & ZTI_WEAK)};
    return VEC_PUSH(&aliases->all, alias);
}

void expect_place(const struct aliases *aliases, uint64_t place)
{
    const struct index *index = &aliases->by_place;
    if (index->capacity)
        __builtin_prefetch(&index->slots[hash_number(place) & (index->capacity - 1)]);
}

static inline struct alias *first_at(const struct aliases *aliases, uint64_t place,
                                     struct probe *probe)
{
    *probe = index_probe(hash_number(place));
    for (uint32_t i = 0; index_next(&aliases->by_place, probe, &i);)
        if (aliases->all.items[i].place == place)
            return &aliases->all.items[i];
    return nullptr;
}

bool is_weak_at(const struct aliases *aliases, uint64_t place)
{
    struct probe probe;
    const struct alias *alias = first_at(aliases, place, &probe);
    return alias && alias->is_weak;
}

bool index_aliases(struct aliases *aliases)
{
    struct alias *all = aliases->all.items;
    /* Most questions have no answer, and those are slow in an index that is nearly full. */
    if (!index_reserve(&aliases->by_place, 2 * aliases->all.count))
        return false;
    for (size_t i = 0; i < aliases->all.count; i++) {
        if (i + LOOKAHEAD < aliases->all.count)
            expect_place(aliases, all[i + LOOKAHEAD].place);
        struct probe probe;
        struct alias *first = first_at(aliases, all[i].place, &probe);
        if (first) {
            all[i].next = first->next;
            first->next = (uint32_t)i;
            first->is_weak = first->is_weak && all[i].is_weak;
        } else {
            index_put(&aliases->by_place, probe, i);
        }
    }
    return true;
}

void aliases_free(struct aliases *aliases)
{
    free(aliases->all.items);
    free(aliases->folds.items);
    free(aliases->by_place.slots);
    arena_free(&aliases->scratch);
}

static const struct alias *next_of(const struct aliases *aliases, const struct alias *alias)
{
    return alias->next == NO_ALIAS ? nullptr : &aliases->all.items[alias->next];
}

static int compare_aliases(const void *left, const void *right)
{
    return strcmp(((const struct alias *)left)->text, ((const struct alias *)right)->text);
}

static bool add_fold(struct aliases *aliases, const struct alias *first, enum fitness fitness,
                     size_t count)
{
    struct fold fold = {arena_array(&aliases->scratch, count, sizeof(struct alias)), 0, true};
    if (!fold.aliases)
        return false;
    for (const struct alias *alias = first; alias; alias = next_of(aliases, alias))
        if (fitness_of_alias(alias->text) == fitness) {
            fold.aliases[fold.count++] = *alias;
            fold.is_one_destructor =
                fold.is_one_destructor && kind_of_destructor(alias->text) > '0';
        }
    qsort(fold.aliases, fold.count, sizeof *fold.aliases, compare_aliases);
    return VEC_PUSH(&aliases->folds, fold);
}

/* The first alias at a place takes on the best name there. */
static bool choose(struct aliases *aliases, struct decoder *decoder, struct alias *first)
{
    const struct alias *best = nullptr;
    enum fitness most = LABEL;
    size_t rivals = 0;
    for (const struct alias *alias = first; alias; alias = next_of(aliases, alias)) {
        const enum fitness fitness = fitness_of_alias(alias->text);
        if (!charge_budget(decoder, strlen(alias->text)))
            return false;
        rivals = fitness > most ? 1 : rivals + (fitness == most);
        best = fitness > most ? alias : best;
        most = fitness > most ? fitness : most;
    }
    const bool is_folded = best && rivals > 1;
    if (is_folded && !add_fold(aliases, first, most, rivals))
        return no_memory(decoder->error);
    /* If it is no member, the function's own name was stripped, and this one folded into it. */
    *first = (struct alias){first->place,
                            best ? best->text : nullptr,
                            is_folded ? (uint32_t)aliases->folds.count - 1 : NO_ALIAS,
                            most == NO_MEMBER ? ZTI_ENTRY_FOLDED : 0,
                            best && best->is_import,
                            .is_chosen = true,
                            .is_weak = first->is_weak};
    return true;
}

static size_t first_named_from(const struct fold *fold, const char *prefix)
{
    size_t low = 0;
    for (size_t high = fold->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(fold->aliases[middle].text, prefix) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* No function fills two slots of one table. */
static bool is_taken(const zti_entry *entry, const struct alias *alias)
{
    const zti_entry *earlier = entry - 1;
    for (size_t i = 0; i < MOST_CANDIDATES && earlier->role == ZTI_ROLE_FUNCTION; i++, earlier--)
        if (earlier->symbol == alias->text)
            return true;
    return false;
}

/* The members of a slot's class and its bases in a fold, as far as it takes to choose one. */
struct candidates {
    struct alias *first, *first_free;
    bool are_several;
};

static bool is_settled(const struct candidates *found)
{
    return found->first_free && found->are_several;
}

static void find_members(const struct fold *fold, const char *type, const zti_entry *entry,
                         struct candidates *found)
{
    static const char *const starts[] = {"_ZN", "_ZNK"};
    const struct span scope = member_prefix(name_in(type));
    for (size_t i = 0; i < COUNT_OF(starts) && !is_settled(found); i++) {
        char prefix[LONGEST_SCOPE];
        const size_t length = strlen(starts[i]);
        memcpy(prefix, starts[i], length);
        copy_text(prefix + length, sizeof prefix - length,
                  span_upto(scope, sizeof prefix - length - 1));
        const size_t first = first_named_from(fold, prefix);
        for (size_t j = first; j < fold->count && j < first + MOST_CANDIDATES &&
                               !is_settled(found) && starts_with(fold->aliases[j].text, prefix);
             j++) {
            struct alias *member = &fold->aliases[j];
            const char *rest = member->text + strlen(prefix);
            if (length + scope.size < sizeof prefix && kind_of_member(rest) == NOT_A_MEMBER)
                continue;
            found->first = found->first ? found->first : member;
            found->are_several |= member != found->first;
            if (!found->first_free && !is_taken(entry, member))
                found->first_free = member;
        }
    }
}

/* The class itself comes first, and then its nearest bases. */
static struct candidates find_candidates(const struct fold *fold, struct slot_context slot)
{
    struct candidates found = {};
    const zti_typeinfo *queue[MOST_ANCESTORS];
    queue[0] = slot.type;
    for (size_t i = 0, count = slot.type != nullptr; i < count && !is_settled(&found); i++) {
        find_members(fold, queue[i]->symbol, slot.entry, &found);
        for (uint32_t j = 0; j < queue[i]->base_count && count < MOST_ANCESTORS; j++)
            if (queue[i]->bases[j].typeinfo)
                queue[count++] = queue[i]->bases[j].typeinfo;
    }
    return found;
}

bool name_at(struct aliases *aliases, struct decoder *decoder, uint64_t place,
             struct slot_context slot, struct function_name *name)
{
    struct probe probe;
    struct alias *alias = first_at(aliases, place, &probe);
    if (alias && !alias->is_chosen && !choose(aliases, decoder, alias))
        return false;
    if (!alias || !alias->text)
        return true;
    uint32_t flags = alias->is_weak ? ZTI_ENTRY_WEAK : 0;
    if (alias->next != NO_ALIAS) {
        const struct fold *fold = &aliases->folds.items[alias->next];
        const struct candidates found = find_candidates(fold, slot);
        if (!fold->is_one_destructor)
            flags |= ZTI_ENTRY_FOLDED | (found.first && !found.are_several ? ZTI_ENTRY_SOLE : 0);
        alias = found.first_free ? found.first_free : found.first ? found.first : fold->aliases;
    }
    if (!alias->is_copied) {
        const struct span text = span_of(alias->text);
        alias->text = arena_copy_n(decoder->arena, text.data, text.size);
        alias->flags |= flags_of_slot(text);
        alias->is_copied = true;
    }
    *name = (struct function_name){alias->text, alias->flags | flags, alias->is_import};
    return true;
}
