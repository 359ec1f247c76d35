/* The options that vary a target. */
#include "abi/apple.h"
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

static bool set_arch(zti_target *target, const char *name, zti_error *error)
{
    const struct apple_arch *arch = known_arch(name, error);
    if (!arch)
        return false;
    if (!apple_arch_of(target))
        return bad_argument(error, "--arch is for Apple's targets, and %s is not one",
                            target->triple);
    return arch == apple_arch_of(target) ||
           apple_target(target, arch, target->platform, target->release) ||
           bad_argument(error, "zti has no target for %s", arch->name);
}

bool target_apply(zti_target *target, const zti_target_options *options, zti_error *error)
{
    return (!options->arch || set_arch(target, options->arch, error)) &&
           (!options->cpu || gpu_select(target, options->cpu, error)) &&
           (!options->code_object_version ||
            gpu_select_code_object(target, options->code_object_version, error)) &&
           (!options->aux_triple || set_host(target, options->aux_triple, error)) &&
           (!options->long_double || target_set_long_double(target, options->long_double, error));
}
