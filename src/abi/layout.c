#include "abi/layout.h"

#include "base/str.h"

#define ABI_VTABLE(class_name) VTABLE_PREFIX ABI_NAMESPACE class_name "_type_infoE"

static const struct {
    const char *name;
    const char *vtable;
} kinds[KIND_COUNT] = {
    [ZTI_KIND_UNKNOWN] = {"unknown", ""},
    [ZTI_KIND_FUNDAMENTAL] = {"fundamental", ABI_VTABLE("23__fundamental")},
    [ZTI_KIND_POINTER] = {"pointer", ABI_VTABLE("19__pointer")},
    [ZTI_KIND_MEMBER_POINTER] = {"member-pointer", ABI_VTABLE("29__pointer_to_member")},
    [ZTI_KIND_ARRAY] = {"array", ABI_VTABLE("17__array")},
    [ZTI_KIND_FUNCTION] = {"function", ABI_VTABLE("20__function")},
    [ZTI_KIND_ENUM] = {"enum", ABI_VTABLE("16__enum")},
    [ZTI_KIND_CLASS] = {"class", ABI_VTABLE("17__class")},
    [ZTI_KIND_SI_CLASS] = {"si-class", ABI_VTABLE("20__si_class")},
    [ZTI_KIND_VMI_CLASS] = {"vmi-class", ABI_VTABLE("21__vmi_class")},
};

const char *zti_kind_name(zti_kind kind)
{
    return (unsigned)kind < KIND_COUNT ? kinds[kind].name : nullptr;
}

const char *kind_vtable(zti_kind kind)
{
    return kinds[kind].vtable;
}

zti_kind kind_of_vtable(const char *symbol)
{
    /* The decoder hands back the table's own strings, which spares comparing long prefixes. */
    for (zti_kind kind = ZTI_KIND_VMI_CLASS; kind != ZTI_KIND_UNKNOWN; kind--)
        if (symbol == kinds[kind].vtable)
            return kind;
    for (zti_kind kind = ZTI_KIND_VMI_CLASS; kind != ZTI_KIND_UNKNOWN; kind--)
        if (equal(symbol, kinds[kind].vtable))
            return kind;
    return equal(symbol, VTABLE_PREFIX IOS_FAILURE_CLASS) ? ZTI_KIND_SI_CLASS : ZTI_KIND_UNKNOWN;
}

zti_kind kind_of_name(const char *name)
{
    switch (name[0]) {
    case 'P':
        return ZTI_KIND_POINTER;
    case 'M':
        return ZTI_KIND_MEMBER_POINTER;
    case 'A':
        return ZTI_KIND_ARRAY;
    case 'F':
        return ZTI_KIND_FUNCTION;
    default:
        return is_type_code(name) ? ZTI_KIND_FUNDAMENTAL : ZTI_KIND_UNKNOWN;
    }
}

bool is_slot_symbol(struct span symbol)
{
    /* mold names each GOT entry after its symbol. */
    return span_ends(symbol, PROXY_SUFFIX) || span_ends(symbol, "$got");
}

bool is_standard_class(const char *symbol)
{
    return matches_any("_ZTIS[tdio]* _ZTINSt* _ZTIN10__cxxabiv1* _ZTIN9__gnu_cxx*", symbol);
}

bool in_every_runtime(const char *symbol)
{
    const char *code = symbol[0] ? fundamental_code(name_in(symbol), nullptr) : nullptr;
    return (code && !code[1] && !strchr("egno", code[0])) ||
           equal(symbol, INFO_PREFIX "St9exception");
}

struct layout layout_of(const zti_target *target)
{
    const unsigned word = target_pointer_size(target);
    const unsigned integer = target->row->model.int_size;
    /* Where long is narrower than a pointer, as on 64-bit Windows, offset_flags is long long. */
    const unsigned offset_flags =
        target->row->model.long_size > word ? target->row->model.long_size : word;
    /* An int is never wider than a pointer, so padding makes `flags` take up one word. */
    return (struct layout){
        .word = word,
        .name = word,
        .flags = 2 * word,
        .pointee = 3 * word,
        .member_of = 4 * word,
        .single_base = 2 * word,
        .base_count = 2 * word + integer,
        .bases = 2 * word + 2 * integer,
        .base_offset_flags = word,
        .base_size = word + offset_flags,
        .int_size = integer,
        .offset_flags_size = offset_flags,
    };
}

uint64_t layout_size(const struct layout *layout, zti_kind kind, uint32_t base_count)
{
    const unsigned word = layout->word;
    switch (kind) {
    case ZTI_KIND_POINTER:
        return layout->pointee + word;
    case ZTI_KIND_MEMBER_POINTER:
        return layout->member_of + word;
    case ZTI_KIND_SI_CLASS:
        return layout->single_base + word;
    case ZTI_KIND_VMI_CLASS:
        return layout->bases + (uint64_t)base_count * layout->base_size;
    default:
        return layout->name + word;
    }
}

zti_typeinfo fundamental_record(struct arena *arena, const zti_target *target, const char *code,
                                enum form form)
{
    static const char *const prefixes[FORM_COUNT] = {INFO_PREFIX, INFO_PREFIX "P",
                                                     INFO_PREFIX "PK"};
    const struct layout layout = layout_of(target);
    const zti_kind kind = form == FORM_PLAIN ? ZTI_KIND_FUNDAMENTAL : ZTI_KIND_POINTER;
    const char *symbol = arena_join(arena, prefixes[form], code, strlen(code));
    const char *pointee =
        form == FORM_PLAIN ? nullptr : arena_join(arena, INFO_PREFIX, code, strlen(code));
    return (zti_typeinfo){
        .symbol = symbol,
        .name = arena->failed ? "" : name_in(symbol),
        .kind = kind,
        .size = layout_size(&layout, kind, 0),
        .vptr = {kind_vtable(kind), target_vptr_offset(target)},
        .flags = form == FORM_CONST_POINTER ? POINTEE_CONST : 0,
        .pointee = {pointee, 0},
    };
}
