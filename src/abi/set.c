#include "abi/set.h"

#include "abi/mangle.h"
#include "abi/spell.h"
#include "base/buffer.h"
#include "base/str.h"

enum { MOST_TYPES = 4096 }; /* keeps an object below ELF's 65,280 plain section numbers */

static const char *const set_names[SET_COUNT] = {"core", "abi", "gcc", "clang", "all"};

const char *named_set_name(enum named_set set)
{
    return set_names[set];
}

bool named_set_find(const char *name, enum named_set *set, zti_error *error)
{
    for (*set = SET_CORE; *set < SET_COUNT; (*set)++)
        if (equal(name, set_names[*set]))
            return true;
    return bad_argument(error, "unknown set '%.200s'; the sets are core, abi, gcc, clang and all",
                        name);
}

static bool in_core(const zti_target *target, const struct type_row *type)
{
    return (type->flags & IN_CORE) || equal(type->code, target->long_double.code);
}

static bool in_gcc(const zti_target *target, const struct type_row *type)
{
    const char *own = target->long_double_option ? nullptr : target->row->gcc_long_double;
    return (type->flags & (IN_CORE | GCC_ALWAYS)) ||
           equal(type->code, own ? own : target->long_double.code) ||
           has_word(target->row->gcc, type->code);
}

static bool in_clang(const zti_target *target, const struct type_row *type)
{
    return in_core(target, type) || (type->flags & CLANG_ALWAYS) ||
           equal(type->code, target_float128(target)) || has_word(target->row->clang, type->code);
}

bool named_set_holds(const zti_target *target, enum named_set set, const struct type_row *type)
{
    const bool all = set == SET_ALL;
    return (set != SET_GCC && in_core(target, type)) ||
           ((all || set == SET_ABI) && (type->flags & IN_ABI)) ||
           ((all || set == SET_GCC) && in_gcc(target, type)) ||
           ((all || set == SET_CLANG) && in_clang(target, type));
}

/* Clang has __fp16 everywhere, and lends a device its host's __float128. */
static bool clang_can_name(const zti_target *target, const struct type_row *type)
{
    return in_core(target, type) || equal(type->code, "Dh") ||
           has_word(target->row->clang, type->code) ||
           (target->host && equal(type->code, target_float128(target)));
}

static bool gcc_can_name(const zti_target *target, const struct type_row *type)
{
    return in_gcc(target, type) &&
           (!(type->flags & GCC_ALWAYS) || has_word(target->row->gcc, type->code));
}

bool type_is_available(const zti_target *target, const struct type_row *type)
{
    return clang_can_name(target, type) || gcc_can_name(target, type) ||
           has_word(target->row->other, type->code);
}

bool type_is_expected(const zti_target *target, enum named_set family, const struct type_row *type)
{
    return !(type->flags & SELF_EMITTED) && ((family != SET_CLANG && gcc_can_name(target, type)) ||
                                             (family != SET_GCC && clang_can_name(target, type)));
}

bool set_add(struct type_set *set, const char *code, zti_error *error)
{
    if (set_has(set, code))
        return true;
    if (set->codes.list.count == MOST_TYPES)
        return bad_argument(error, "more than %d fundamental types", MOST_TYPES);
    return (names_add(&set->codes, arena_copy(&set->arena, code)) != NOT_FOUND &&
            !set->arena.failed) ||
           no_memory(error);
}

static int compare_codes(const void *left, const void *right)
{
    const char *a = *(const char *const *)left;
    const char *b = *(const char *const *)right;
    const struct type_row *a_row = type_row_by_code(a);
    const struct type_row *b_row = type_row_by_code(b);
    if (a_row && b_row)
        return (a_row > b_row) - (a_row < b_row);
    return a_row ? -1 : b_row ? 1 : strcmp(a, b);
}

bool set_sort(struct type_set *set, zti_error *error)
{
    struct names unsorted = set->codes;
    set->codes = (struct names){};
    VEC_SORT(&unsorted.list, compare_codes);
    bool sorted = true;
    for (size_t i = 0; sorted && i < unsorted.list.count; i++)
        sorted = names_add(&set->codes, unsorted.list.items[i]) != NOT_FOUND;
    names_free(&unsorted);
    return sorted || no_memory(error);
}

static bool add_named(struct type_set *set, const zti_target *target, const char *name,
                      zti_error *error)
{
    enum named_set named = SET_CORE;
    if (!named_set_find(name, &named, error))
        return false;
    const struct type_row *type = nullptr;
    for (size_t i = 0; (type = type_row_at(i)); i++)
        if (named_set_holds(target, named, type) && !set_add(set, type->code, error))
            return false;
    return true;
}

static bool add_listed(struct type_set *set, const zti_target *target, const char *types,
                       zti_error *error)
{
    struct span rest = span_of(types);
    for (struct span item; next_list_item(&rest, &item);) {
        char code[CODE_SIZE];
        if (item.size && !(code_of_type(target, item, code, error) && set_add(set, code, error)))
            return false;
    }
    return set_sort(set, error);
}

bool set_select(struct type_set *set, const zti_target *target, zti_selection selection,
                zti_error *error)
{
    if (!selection.set == !selection.types)
        return bad_argument(error, "give a set or a list of types, and not both");
    return selection.set ? add_named(set, target, selection.set, error)
                         : add_listed(set, target, selection.types, error);
}

const char *set_as_argument(struct arena *arena, const struct type_set *set,
                            const zti_target *target)
{
    struct buffer list = {};
    for (size_t i = 0; i < set->codes.list.count; i++) {
        const char *code = set->codes.list.items[i];
        const char *spelling = spell_type(arena, target, code);
        char back[CODE_SIZE];
        /* A spelling reads better, where it is one word and means this very type. */
        const bool serves = !strpbrk(spelling, " (") &&
                            code_of_type(target, span_of(spelling), back, nullptr) &&
                            equal(back, code);
        buffer_add_item(&list, ",", serves ? spelling : code);
    }
    return arena_adopt(arena, buffer_finish(&list, nullptr));
}

void set_free(struct type_set *set)
{
    names_free(&set->codes);
    arena_free(&set->arena);
}
