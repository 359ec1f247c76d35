#include "decode/vtable/function_names.h"

#include "base/str.h"
#include "decode/vtable/stubs.h"
#include "decode/vtable/words.h"

#include <stdio.h>

#define NO_ALIAS UINT32_MAX

enum { MOST_ANCESTORS = 64, MOST_CANDIDATES = 64, LONGEST_SCOPE = 256 };

/* A name that has been copied out of the image, and what it says of the slot. */
struct name {
    const char *text;
    uint32_t flags;
};

/* The symbols at one place, once it is known that they are not all one function's. */
struct fold {
    size_t count;
    bool is_one_destructor;  /* of several classes, which is no folding by a linker */
    struct alias *aliases[]; /* by name */
};

struct alias {
    uint64_t place;
    const char *text;
    uint32_t next; /* at the same place */
    bool is_import, is_copied;
};

/* What the first alias at a place learns when a slot first leads there. */
struct choice {
    struct name name;
    struct fold *fold;
    bool is_import;
};

struct function_names {
    VEC(struct alias) aliases;
    struct index by_place; /* the first alias at each */
    uint32_t *choice_of;   /* for each alias, its choice plus one */
    VEC(struct choice) choices;
    struct name *by_number; /* of bound symbols */
    struct arena scratch;
};

bool function_names_open(struct survey *survey)
{
    const struct image *image = survey->decoder->image;
    struct function_names *names = survey->names = calloc(1, sizeof *names);
    return (names && (names->by_number = calloc(image->bound_count + 1, sizeof(struct name))) &&
            VEC_RESERVE(&names->aliases, image->dynamic_count) &&
            index_reserve(&names->by_place, image->dynamic_count)) ||
           no_memory(survey->decoder->error);
}

void function_names_free(struct function_names *names)
{
    if (!names)
        return;
    free(names->aliases.items);
    free(names->by_place.slots);
    free(names->choice_of);
    free(names->choices.items);
    free(names->by_number);
    arena_free(&names->scratch);
    free(names);
}

static uint32_t first_alias(const struct function_names *names, uint64_t place, struct probe *probe)
{
    *probe = index_probe(hash_number(place));
    for (uint32_t i = 0; index_next(&names->by_place, probe, &i);)
        if (names->aliases.items[i].place == place)
            return i;
    return NO_ALIAS;
}

bool offer_function_name(struct survey *survey, const struct symbol *symbol)
{
    struct function_names *names = survey->names;
    /* A program that takes the address of an import gives the symbol that of its own stub. */
    const bool is_import = !(symbol->traits & ZTI_DEFINED);
    const uint64_t place =
        code_place(survey->decoder->image, is_import ? symbol->address : symbol->place);
    const size_t number = names->aliases.count;
    if (!VEC_PUSH(&names->aliases, ((struct alias){place, symbol->name, NO_ALIAS, is_import})) ||
        !index_reserve(&names->by_place, number + 1))
        return no_memory(survey->decoder->error);
    struct probe probe;
    const uint32_t first = first_alias(names, place, &probe);
    if (first == NO_ALIAS) {
        index_put(&names->by_place, probe, number);
    } else {
        names->aliases.items[number].next = names->aliases.items[first].next;
        names->aliases.items[first].next = (uint32_t)number;
    }
    return true;
}

static bool is_thunk(const char *symbol)
{
    return starts_with(symbol, "_ZT") && symbol[3] && strchr("hvc", symbol[3]);
}

static uint32_t flags_of_name(const char *symbol)
{
    return is_thunk(symbol)                         ? ZTI_ENTRY_THUNK
           : equal(symbol, "__cxa_pure_virtual")    ? ZTI_ENTRY_PURE
           : equal(symbol, "__cxa_deleted_virtual") ? ZTI_ENTRY_DELETED
                                                    : 0;
}

static bool is_fit_for_slot(const char *symbol)
{
    return starts_with(symbol, "_ZN") || starts_with(symbol, "_ZZ") || flags_of_name(symbol);
}

bool may_be_virtual(const struct survey *survey, const struct word *word)
{
    const struct image *image = survey->decoder->image;
    if (word->symbol == NOT_BOUND)
        return true;
    const struct span name = image->format->bound_name(image, word->symbol);
    return span_starts(name, "_ZN") || span_starts(name, "_ZZ") || span_starts(name, "_ZT") ||
           span_starts(name, "__cxa_") || span_starts(name, ".");
}

/* The digit of D0, D1 or D2; else 0. */
static char destructor_variant(const char *symbol)
{
    const struct span name = {symbol, strcspn(symbol, ".")};
    const char *end = name.data + name.size;
    const bool is_one =
        span_ends(name, "D0Ev") || span_ends(name, "D1Ev") || span_ends(name, "D2Ev");
    return (char)(is_one ? end[-3] : 0);
}

bool is_destructor(const char *symbol)
{
    return destructor_variant(symbol) != 0;
}

/* Labels, mapping symbols and a compiler's private aliases, which name nothing for a person. */
static bool is_label(const char *symbol)
{
    return !symbol[0] || symbol[0] == '.' || symbol[0] == '$' || ends_with(symbol, ".localalias") ||
           ends_with(symbol, "$local") || ends_with(symbol, "$plt") || ends_with(symbol, "$pltgot");
}

static bool copy_name(struct survey *survey, struct span text, struct name *name)
{
    name->text = arena_copy_n(survey->decoder->arena, text.data, text.size);
    name->flags = flags_of_name(name->text);
    return charge_budget(survey->decoder, text.size);
}

static bool copy_alias(struct survey *survey, struct alias *alias, struct name *name)
{
    *name = (struct name){alias->text, flags_of_name(alias->text)};
    if (!alias->is_copied && !copy_name(survey, span_of(alias->text), name))
        return false;
    alias->text = name->text;
    alias->is_copied = true;
    return true;
}

/*
 * A slot holds a destructor's D1, which is often the same code as its D2, and as those of the
 * classes that derive from it.
 */
static int rank_of(const char *symbol)
{
    if (is_label(symbol))
        return 0;
    return !is_fit_for_slot(symbol) ? 1 : destructor_variant(symbol) == '2' ? 2 : 3;
}

static int compare_aliases(const void *left, const void *right)
{
    return strcmp((*(struct alias *const *)left)->text, (*(struct alias *const *)right)->text);
}

static struct fold *fold_of(struct function_names *names, uint32_t first, int rank, size_t count)
{
    struct fold *fold =
        arena_array(&names->scratch, 1 + count, sizeof *fold + sizeof(struct alias *));
    if (!fold)
        return NULL;
    fold->count = 0;
    for (uint32_t i = first; i != NO_ALIAS; i = names->aliases.items[i].next)
        if (rank_of(names->aliases.items[i].text) == rank)
            fold->aliases[fold->count++] = &names->aliases.items[i];
    fold->is_one_destructor = true;
    for (size_t i = 0; i < fold->count; i++)
        fold->is_one_destructor &= destructor_variant(fold->aliases[i]->text) > '0';
    qsort(fold->aliases, fold->count, sizeof(struct alias *), compare_aliases);
    return fold;
}

static bool make_choice(struct survey *survey, uint32_t first, struct choice *choice)
{
    struct function_names *names = survey->names;
    struct alias *best = NULL;
    int best_rank = 0;
    size_t rivals = 0;
    for (uint32_t i = first; i != NO_ALIAS; i = names->aliases.items[i].next) {
        struct alias *alias = &names->aliases.items[i];
        if (!charge_budget(survey->decoder, strlen(alias->text)))
            return false;
        const int rank = rank_of(alias->text);
        rivals = rank > best_rank ? 1 : rivals + (rank == best_rank);
        best = rank > best_rank ? alias : best;
        best_rank = rank > best_rank ? rank : best_rank;
    }
    *choice = (struct choice){.is_import = best && best->is_import};
    if (best && rivals > 1 && !(choice->fold = fold_of(names, first, best_rank, rivals)))
        return no_memory(survey->decoder->error);
    if (best && !copy_alias(survey, best, &choice->name))
        return false;
    /* The function's own name has been stripped, and this one was folded into it. */
    choice->name.flags |= best_rank == 1 ? ZTI_ENTRY_FOLDED : 0;
    return true;
}

/* Leaves `*choice` NULL if no symbol is there. */
static bool choice_at(struct survey *survey, uint64_t place, const struct choice **choice)
{
    struct function_names *names = survey->names;
    struct probe probe;
    const uint32_t first = first_alias(names, place, &probe);
    if (first == NO_ALIAS)
        return true;
    if (!names->choice_of && !(names->choice_of = calloc(names->aliases.count, sizeof(uint32_t))))
        return no_memory(survey->decoder->error);
    if (!names->choice_of[first]) {
        if (!VEC_PUSH(&names->choices, (struct choice){0}))
            return no_memory(survey->decoder->error);
        if (!make_choice(survey, first, &names->choices.items[names->choices.count - 1]))
            return false;
        names->choice_of[first] = (uint32_t)names->choices.count;
    }
    *choice = &names->choices.items[names->choice_of[first] - 1];
    return true;
}

/* The aliases that begin with `prefix`, as far as MOST_CANDIDATES. */
static size_t aliases_from(const struct fold *fold, const char *prefix, size_t *first)
{
    size_t high = fold->count;
    for (*first = 0; *first < high;) {
        const size_t middle = (*first + high) / 2;
        if (strcmp(fold->aliases[middle]->text, prefix) < 0)
            *first = middle + 1;
        else
            high = middle;
    }
    size_t count = 0;
    while (*first + count < fold->count && count < MOST_CANDIDATES &&
           starts_with(fold->aliases[*first + count]->text, prefix))
        count++;
    return count;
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

static struct alias *member_of(const struct fold *fold, const char *type, const zti_entry *entry)
{
    struct span scope = span_of(name_in(type));
    if (span_starts(scope, "N"))
        scope = (struct span){scope.data + 1, scope.size - 1 - (scope.size > 1)};
    static const char *const starts[] = {"_ZN", "_ZNK"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        char prefix[LONGEST_SCOPE];
        size_t first = 0;
        snprintf(prefix, sizeof prefix, "%s%.*s", starts[i], (int)scope.size, scope.data);
        for (size_t n = aliases_from(fold, prefix, &first); n; n--, first++)
            if (!is_taken(entry, fold->aliases[first]))
                return fold->aliases[first];
    }
    return NULL;
}

/* A member of the class itself, or else of its nearest base that has one there. */
static struct alias *likeliest(const struct fold *fold, const zti_typeinfo *type,
                               const zti_entry *entry)
{
    const zti_typeinfo *queue[MOST_ANCESTORS] = {type};
    for (size_t i = 0, count = type != NULL; i < count; i++) {
        struct alias *member = member_of(fold, queue[i]->symbol, entry);
        if (member)
            return member;
        for (uint32_t j = 0; j < queue[i]->base_count && count < MOST_ANCESTORS; j++)
            if (queue[i]->bases[j].typeinfo)
                queue[count++] = queue[i]->bases[j].typeinfo;
    }
    return fold->aliases[0];
}

static bool name_by_number(struct survey *survey, uint32_t number, struct name *name)
{
    const struct image *image = survey->decoder->image;
    struct name *known = &survey->names->by_number[number];
    if (!known->text) {
        if (!copy_name(survey, image->format->bound_name(image, number), known))
            return false;
        known->text = is_label(known->text) ? "" : known->text;
    }
    *name = known->text[0] ? *known : (struct name){0};
    return true;
}

static bool name_by_place(struct survey *survey, uint64_t *place, const zti_entry *entry,
                          struct name *name)
{
    const struct choice *choice = NULL;
    if (!choice_at(survey, *place, &choice))
        return false;
    if (!choice)
        return true;
    *name = choice->name;
    *place = choice->is_import ? NO_PLACE : *place;
    if (!choice->fold)
        return true;
    const bool ok = copy_alias(survey, likeliest(choice->fold, survey->group.type, entry), name);
    name->flags |= choice->fold->is_one_destructor ? 0 : ZTI_ENTRY_FOLDED;
    return ok;
}

/* The word itself, unless it leads to a stub. */
static struct word past_stub(struct survey *survey, const struct word *word)
{
    const struct image *image = survey->decoder->image;
    if (word->symbol != NOT_BOUND || image_is_object(image) ||
        !section_around(survey, word->place).has_stubs)
        return *word;
    const uint64_t pointer = pointer_of_stub(image, word->place);
    const struct word target = pointer == NO_PLACE ? *word : read_pointer_word(survey, pointer);
    return target.kind == WORD_FUNCTION ? target : *word;
}

bool name_function(struct survey *survey, const struct word *word, zti_entry *entry)
{
    const struct image *image = survey->decoder->image;
    const struct word target = past_stub(survey, word);
    uint64_t place = target.place == NO_PLACE ? NO_PLACE : code_place(image, target.place);
    struct name name = {0};
    if ((target.symbol != NOT_BOUND && !name_by_number(survey, target.symbol, &name)) ||
        (!name.text && place != NO_PLACE && !name_by_place(survey, &place, entry, &name)))
        return false;
    entry->symbol = name.text;
    entry->flags = name.flags | (place != NO_PLACE ? ZTI_ENTRY_HAS_ADDRESS : 0);
    entry->address = place != NO_PLACE ? address_of_place(image, place) : 0;
    return true;
}
