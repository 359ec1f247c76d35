/* The options that vary a target. */
#include "abi/gpu.h"

static bool set_host(zti_target *target, const char *triple, zti_error *error)
{
    if (!target_is_amdgpu(target))
        return bad_argument(error,
                            "--aux-target names the host of an offload device, and %s is not one",
                            target->triple);
    zti_target host;
    if (!target_from_triple(&host, triple, error))
        return false;
    target->host = host.row;
    target->long_double = host.long_double;
    return true;
}

bool target_apply(zti_target *target, const zti_target_options *options, zti_error *error)
{
    return (!options->cpu || gpu_select(target, options->cpu, error)) &&
           (!options->code_object_version ||
            gpu_select_code_object(target, options->code_object_version, error)) &&
           (!options->aux_triple || set_host(target, options->aux_triple, error)) &&
           (!options->long_double || target_set_long_double(target, options->long_double, error));
}
