#include "abi/gpu.h"

#include "base/buffer.h"
#include "base/str.h"

#include <stdlib.h>

enum features {
    FMAF = 1 << 0,
    FAST_FMAF = 1 << 1,
    FP64 = 1 << 2, /* brings FP_FAST_FMA with it */
    LDEXPF = 1 << 3,
    GCN_SLOW = FMAF | FP64 | LDEXPF,
    GCN = GCN_SLOW | FAST_FMAF,
};

/* The variant: the processor, then two 2-bit settings that default to "any" where supported. */
enum { PROCESSOR_MASK = 0xff, XNACK = 0x100, SRAMECC = 0x400, GENERIC = 0x1000000 };
enum { SETTING_OFF = 2, SETTING_ON = 3 };
enum { NEWEST_CODE_OBJECT = 6 };

struct gpu {
    const char *name;
    uint32_t flags; /* 0 for r600, which has no object of ours */
    enum features features;
    const char *aliases;
};

// clang-format off
static const struct gpu gpus[] = {
    {"gfx600", 0x20, GCN, "tahiti"},
    {"gfx601", 0x21, GCN_SLOW, "pitcairn verde"},
    {"gfx602", 0x3a, GCN_SLOW, "hainan oland"},
    {"gfx700", 0x22, GCN_SLOW, "kaveri"},
    {"gfx701", 0x23, GCN, "hawaii"},
    {"gfx702", 0x24, GCN},
    {"gfx703", 0x25, GCN_SLOW, "kabini mullins"},
    {"gfx704", 0x26, GCN_SLOW, "bonaire"},
    {"gfx705", 0x3b, GCN_SLOW},
    {"gfx801", 0x28 | XNACK, GCN, "carrizo"},
    {"gfx802", 0x29, GCN_SLOW, "iceland tonga"},
    {"gfx803", 0x2a, GCN_SLOW, "fiji polaris10 polaris11"},
    {"gfx805", 0x3c, GCN_SLOW, "tongapro"},
    {"gfx810", 0x2b | XNACK, GCN_SLOW, "stoney"},
    {"gfx900", 0x2c | XNACK, GCN},           {"gfx902", 0x2d | XNACK, GCN},
    {"gfx904", 0x2e | XNACK, GCN},           {"gfx906", 0x2f | XNACK | SRAMECC, GCN},
    {"gfx908", 0x30 | XNACK | SRAMECC, GCN}, {"gfx909", 0x31 | XNACK, GCN},
    {"gfx90a", 0x3f | XNACK | SRAMECC, GCN}, {"gfx90c", 0x32 | XNACK, GCN},
    {"gfx942", 0x4c | XNACK | SRAMECC, GCN}, {"gfx950", 0x4f | XNACK | SRAMECC, GCN},
    {"gfx1010", 0x33 | XNACK, GCN},          {"gfx1011", 0x34 | XNACK, GCN},
    {"gfx1012", 0x35 | XNACK, GCN},          {"gfx1013", 0x42 | XNACK, GCN},
    {"gfx1030", 0x36, GCN}, {"gfx1031", 0x37, GCN}, {"gfx1032", 0x38, GCN}, {"gfx1033", 0x39, GCN},
    {"gfx1034", 0x3e, GCN}, {"gfx1035", 0x3d, GCN}, {"gfx1036", 0x45, GCN}, {"gfx1100", 0x41, GCN},
    {"gfx1101", 0x46, GCN}, {"gfx1102", 0x47, GCN}, {"gfx1103", 0x44, GCN}, {"gfx1150", 0x43, GCN},
    {"gfx1151", 0x4a, GCN}, {"gfx1152", 0x55, GCN}, {"gfx1153", 0x58, GCN}, {"gfx1200", 0x48, GCN},
    {"gfx1201", 0x4e, GCN},
    {"gfx1250", 0x49 | XNACK | SRAMECC, GCN}, {"gfx1251", 0x5a | XNACK | SRAMECC, GCN},
    {"gfx9-generic", 0x51 | GENERIC | XNACK, GCN},
    {"gfx9-4-generic", 0x5f | GENERIC | XNACK | SRAMECC, GCN},
    {"gfx10-1-generic", 0x52 | GENERIC | XNACK, GCN},
    {"gfx10-3-generic", 0x53 | GENERIC, GCN},
    {"gfx11-generic", 0x54 | GENERIC, GCN},
    {"gfx12-generic", 0x59 | GENERIC, GCN},

    {"r600", 0, 0, "rv630 rv635"}, {"r630"}, {"rs880", 0, 0, "rs780 rv610 rv620"}, {"rv670"},
    {"rv710"}, {"rv730"}, {"rv770", 0, 0, "rv740"}, {"cedar", 0, 0, "palm"},
    {"cypress", 0, FMAF, "hemlock"}, {"juniper"}, {"redwood"}, {"sumo", 0, 0, "sumo2"},
    {"barts"}, {"caicos"}, {"cayman", 0, FMAF, "aruba"}, {"turks"},
};
// clang-format on

static bool is_amdgcn(const zti_target *target)
{
    return target->row->processor == AMDGCN;
}

static const struct gpu *gpu_at(const zti_target *target, size_t index)
{
    for (size_t i = 0; target_is_amdgpu(target) && i < COUNT_OF(gpus); i++)
        if ((gpus[i].flags != 0) == is_amdgcn(target) && index-- == 0)
            return &gpus[i];
    return nullptr;
}

const char *zti_target_cpu_at(const zti_target *target, size_t index)
{
    const struct gpu *gpu = gpu_at(target, index);
    return gpu ? gpu->name : nullptr;
}

static bool unknown_processor(const zti_target *target, const char *name, zti_error *error)
{
    struct buffer list = {};
    const struct gpu *gpu = nullptr;
    for (size_t i = 0; (gpu = gpu_at(target, i)); i++) {
        buffer_add_item(&list, ", ", gpu->name);
        if (gpu->aliases)
            buffer_format(&list, " (%s)", gpu->aliases);
    }
    char *known = buffer_finish(&list, error);
    if (known)
        error_set(error, ZTI_BAD_ARGUMENT, "unknown processor '%.200s'. Those of %s are: %s", name,
                  target->triple, known);
    free(known);
    return false;
}

static bool apply_setting(zti_target *target, struct span setting, zti_error *error)
{
    const struct span name = span_upto(setting, setting.size - 1);
    const struct span sign = span_from(setting, name.size);
    const uint32_t unit = span_is(name, "xnack") ? XNACK : span_is(name, "sramecc") ? SRAMECC : 0;
    if (!(target->gpu->flags & unit) || !(span_is(sign, "+") || span_is(sign, "-")))
        return bad_argument(error, "%s has no setting '%.*s'", target->gpu->name, (int)setting.size,
                            setting.data);
    target->variant &= ~(unit * SETTING_ON);
    target->variant |= unit * (span_is(sign, "+") ? SETTING_ON : SETTING_OFF);
    return true;
}

bool gpu_select(zti_target *target, const char *name, zti_error *error)
{
    if (!target_is_amdgpu(target))
        return bad_argument(error,
                            "--cpu names an AMD GPU, and %s is not one; for a variant of "
                            "it, use --like FILE",
                            target->triple);
    struct span rest = span_of(name);
    struct span field;
    char processor[32];
    if (!next_field(&rest, ":", &field) || !copy_text(processor, sizeof processor, field))
        return unknown_processor(target, name, error);
    const struct gpu *gpu = nullptr;
    for (size_t i = 0; (gpu = gpu_at(target, i)); i++)
        if (equal(gpu->name, processor) || has_word(gpu->aliases, processor))
            break;
    if (!gpu)
        return unknown_processor(target, name, error);
    target->gpu = gpu;
    target->variant = gpu->flags;
    while (next_field(&rest, ":", &field))
        if (!apply_setting(target, field, error))
            return false;
    return true;
}

void gpu_select_by_variant(zti_target *target)
{
    const struct gpu *gpu = nullptr;
    for (size_t i = 0; is_amdgcn(target) && (gpu = gpu_at(target, i)); i++)
        if (((gpu->flags ^ target->variant) & PROCESSOR_MASK) == 0)
            target->gpu = gpu;
}

bool gpu_select_code_object(zti_target *target, const char *version, zti_error *error)
{
    if (target->row->systems != AMDHSA)
        return bad_argument(error, "a code object version is for amdgcn-amd-amdhsa, not %s",
                            target->triple);
    if (!has_word("4 5 6", version))
        return bad_argument(error, "unknown code object version '%.200s'; it is 4, 5 or 6",
                            version);
    target->code_object_version = (unsigned)(version[0] - '0');
    return !(target->variant & GENERIC) || target->code_object_version == NEWEST_CODE_OBJECT ||
           bad_argument(error, "a generic processor needs code object version 6");
}

unsigned gpu_code_object_version(const zti_target *target)
{
    const unsigned usual = target->row->systems == AMDHSA ? NEWEST_CODE_OBJECT : 0;
    return target->code_object_version ? target->code_object_version : usual;
}

void gpu_describe(const zti_target *target, zti_target_facts *facts)
{
    static const struct {
        enum features feature;
        const char *name;
    } macros[] = {
        {FP64, "FP_FAST_FMA"},  {FAST_FMAF, "FP_FAST_FMAF"}, {FMAF, "__HAS_FMAF__"},
        {FP64, "__HAS_FP64__"}, {LDEXPF, "__HAS_LDEXPF__"},
    };
    const unsigned baseline = is_amdgcn(target) ? GCN_SLOW : 0;
    const unsigned features = target->gpu ? target->gpu->features : baseline;
    facts->code_object_version = gpu_code_object_version(target);
    facts->cpu = target->gpu ? target->gpu->name : nullptr;
    for (size_t i = 0, count = 0; i < COUNT_OF(macros); i++)
        if (features & macros[i].feature)
            facts->macros[count++] = macros[i].name;
}
