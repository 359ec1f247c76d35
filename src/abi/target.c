#include "abi/target.h"

#include "base/str.h"

void target_from_row(zti_target *target, const struct target_row *row, enum system system)
{
    *target = (zti_target){
        .row = row,
        .system = system,
        .variant = row->variant,
        .long_double = row->long_double,
        .relative_vtables = system == FUCHSIA,
    };
    copy_text(target->triple, sizeof target->triple, span_of(row->triple));
}

void target_adopt_system(zti_target *target, const zti_target *named)
{
    zti_target adopted = *named;
    adopted.markings = target->markings;
    adopted.variant = target->variant;
    adopted.gpu = target->gpu;
    adopted.code_object_version = target->code_object_version;
    adopted.signed_vptrs = target->signed_vptrs;
    adopted.relative_vtables |= target->relative_vtables;
    *target = adopted;
}

/* An offload device takes its wide floats from its host. */
static const struct target_row *float_row(const zti_target *target)
{
    return target->host ? target->host : target->row;
}

bool target_is_powerpc(const zti_target *target)
{
    return float_row(target)->processor == POWERPC;
}

const char *target_float128(const zti_target *target)
{
    return target_is_powerpc(target) ? "u9__ieee128" : "g";
}

const char *target_bf16(const zti_target *target)
{
    const enum processor processor = target->row->processor;
    return processor == ARM || processor == AARCH64 ? "u6__bf16" : "DF16b";
}

unsigned target_vptr_offset(const zti_target *target)
{
    /* Past the offset to top and the RTTI slot, which relative vtables keep to 4 bytes each. */
    return 2 * (target->relative_vtables ? 4U : target_pointer_size(target));
}

static bool has_float128(enum processor processor)
{
    return processor == X86_64 || processor == I386 || processor == POWERPC || processor == WASM;
}

bool target_set_long_double(zti_target *target, const char *option, zti_error *error)
{
    const struct target_row *row = float_row(target);
    const struct long_double usual = row->long_double;
    const uint8_t alignment = row->model.most_alignment < 8 ? row->model.most_alignment : 8;
    struct long_double chosen = usual;
    if (equal(option, "64")) {
        chosen = (struct long_double){"e", DOUBLE, 8, alignment};
        option = "64";
    } else if (equal(option, "ibm") && target_is_powerpc(target)) {
        chosen = (struct long_double){"g", IBM, 16, 16};
        option = "ibm";
    } else if (equal(option, "ieee") && (usual.format == QUAD || has_float128(row->processor))) {
        if (usual.format != QUAD)
            chosen = (struct long_double){target_float128(target), QUAD, 16, 16};
        option = "ieee";
    } else if (has_word("ibm ieee", option)) {
        return bad_argument(error, "%s has no '%s' long double", target->triple, option);
    } else {
        return bad_argument(error, "unknown long double '%.200s'; it is 64, ibm or ieee", option);
    }
    target->long_double = chosen;
    target->long_double_option = chosen.format == usual.format ? nullptr : option;
    return true;
}

bool targets_compatible(const zti_target *a, const zti_target *b)
{
    const struct target_row *one = a->row;
    const struct target_row *other = b->row;
    return one->processor == other->processor && one->format == other->format &&
           one->model.pointer_size == other->model.pointer_size &&
           one->big_endian == other->big_endian && (one->format != FORMAT_MACHO || one == other) &&
           (one->systems & AMDHSA) == (other->systems & AMDHSA);
}

const char *zti_target_triple_at(size_t index)
{
    return index < target_row_count ? target_rows[index].triple : nullptr;
}
