#include "jobs/verify/check.h"

#include "abi/apple.h"
#include "abi/layout.h"
#include "abi/spell.h"
#include "base/path.h"
#include "base/str.h"

#include <inttypes.h>

static bool same_ref(zti_ref a, zti_ref b)
{
    return same(a.symbol, b.symbol) && a.offset == b.offset;
}

const char *describe_ref(struct arena *arena, zti_ref ref)
{
    if (!ref.symbol)
        return ref.offset ? arena_format(arena, "0x%" PRIx64, (uint64_t)ref.offset) : "null";
    const bool is_vtable = starts_with(ref.symbol, VTABLE_PREFIX);
    const char *name = is_vtable ? arena_format(arena, "vtable for %s",
                                                spell_type(arena, nullptr, name_in(ref.symbol)))
                                 : arena_copy(arena, ref.symbol);
    return ref.offset || is_vtable ? arena_format(arena, "%s%+" PRId64, name, ref.offset) : name;
}

static const char *describe_flags(struct arena *arena, uint32_t flags)
{
    static const char *const names[] = {"const", "volatile", "restrict", "incomplete"};
    struct buffer text = {};
    for (unsigned bit = 0; bit < COUNT_OF(names); bit++)
        if (flags >> bit & 1)
            buffer_add_item(&text, ", ", names[bit]);
    const char *set = arena_adopt(arena, buffer_finish(&text, nullptr));
    return set[0] && flags >> COUNT_OF(names) == 0
               ? arena_format(arena, "%" PRIu32 " (%s)", flags, set)
               : arena_format(arena, "%" PRIu32, flags);
}

static struct fault flags_fault(struct arena *arena, const zti_typeinfo *expected, uint32_t flags)
{
    struct fault fault = {"flags", describe_flags(arena, expected->flags),
                          describe_flags(arena, flags), ZTI_ERROR, nullptr};
    const struct type_row *type = type_row_by_code(name_in(expected->pointee.symbol));
    if (flags == (expected->flags | POINTEE_INCOMPLETE) && type && type->format == DECIMAL) {
        fault.severity = ZTI_WARNING;
        fault.remark = "GCC does this on targets without decimal floating point";
    } else if (expected->flags & ~flags & POINTEE_CONST) {
        fault.remark = "a catch can drop const";
    }
    return fault;
}

static const char *quoted(struct arena *arena, const char *name)
{
    return name ? arena_format(arena, "\"%.200s\"", name) : "no string";
}

/* Gives whether the name pointer's top bit is wrong, where the runtime reads it. */
static bool check_tag(const struct subject *subject, struct fault *fault)
{
    const uint32_t traits = subject->record->traits;
    const bool is_tagged = traits & ZTI_NON_UNIQUE;
    const bool is_gnu = matches_any("libstdc++* libsupc++*", path_base(subject->module->info.path));
    /* Clang hides most of the copies that it tags. GCC tags none, and its runtime needs none. */
    if (!target_tags_names(&subject->module->target) || !(traits & ZTI_EXPORTED) ||
        is_tagged == !!(traits & ZTI_WEAK) || is_gnu)
        return false;
    *fault = is_tagged ? (struct fault){"name", "a unique name", "the non-unique bit", ZTI_WARNING,
                                        "a strong definition is the only one, and needs no tag"}
                       : (struct fault){"name", "the non-unique bit", "a unique name", ZTI_ERROR,
                                        "weak copies that the loader does not merge will differ"};
    return true;
}

size_t check_contents(struct arena *arena, const zti_typeinfo *expected,
                      const struct subject *subject, struct fault faults[MOST_FAULTS])
{
    const zti_typeinfo *found = subject->record;
    const zti_target *target = &subject->module->target;
    const bool is_short = found->size < expected->size;
    size_t count = 0;
    if (is_short || (found->size > expected->size && !subject->module->padded))
        faults[count++] =
            (struct fault){"size", arena_format(arena, "%" PRIu64, expected->size),
                           arena_format(arena, "%" PRIu64, found->size), ZTI_ERROR,
                           is_short ? "a copy relocation would lose the rest" : nullptr};
    if (!same_ref(found->vptr, expected->vptr))
        faults[count++] = (struct fault){"vptr", describe_ref(arena, expected->vptr),
                                         describe_ref(arena, found->vptr), ZTI_ERROR,
                                         same(found->vptr.symbol, expected->vptr.symbol) &&
                                                 found->vptr.offset == 8
                                             ? "right only with relative vtables, as on Fuchsia"
                                             : nullptr};
    else if (apple_arch_of(target) && target->signed_vptrs && !(found->traits & ZTI_SIGNED_VPTR))
        faults[count++] = (struct fault){"vptr", "a signed pointer", "a plain one", ZTI_ERROR,
                                         "the runtime traps when it authenticates it"};
    if (!same(subject->name, expected->name))
        faults[count++] = (struct fault){"name", quoted(arena, expected->name),
                                         quoted(arena, subject->name), ZTI_ERROR, nullptr};
    else
        count += check_tag(subject, &faults[count]);
    /* An object that ends before its pointee has been blamed for its size, which says it all. */
    if (expected->kind != ZTI_KIND_POINTER || (is_short && !found->pointee.symbol))
        return count;
    if (found->flags != expected->flags)
        faults[count++] = flags_fault(arena, expected, found->flags);
    const bool is_other = !same_ref(found->pointee, expected->pointee);
    if (is_other || subject->pointee_is_a_copy)
        faults[count++] =
            (struct fault){"pointee", describe_ref(arena, expected->pointee),
                           is_other ? describe_ref(arena, found->pointee) : "a private copy of it",
                           ZTI_ERROR, nullptr};
    return count;
}
