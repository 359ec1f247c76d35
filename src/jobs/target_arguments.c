#include "jobs/target_arguments.h"

#include "abi/apple.h"
#include "base/command.h"
#include "base/str.h"
#include "format/format.h"

static bool is_host(const zti_target *target)
{
    zti_target host;
    return target_from_host(&host, nullptr) && host.row == target->row &&
           host.variant == target->variant && host.platform == target->platform &&
           host.release == target->release &&
           (host.system == FREEBSD) == (target->system == FREEBSD) &&
           host.relative_vtables == target->relative_vtables &&
           equal(host.long_double.code, target->long_double.code);
}

const char *target_arguments(struct arena *arena, const zti_target *target,
                             const zti_target_options *options, const char *like)
{
    /* Apple's triples say all but how pointers are signed, and a runtime may be for a later
     * release. */
    const struct apple_arch *arch = apple_arch_of(target);
    const bool needs_no_file = !like || (arch && !target->markings.hardening);
    const bool by_name = options->triple || (!options->like && needs_no_file);
    const char *const pairs[][2] = {
        {"--target", by_name ? target->triple : nullptr},
        {"--like", by_name         ? nullptr
                   : options->like ? options->like
                                   : like},
        {"--arch", arch && !by_name ? arch->name : nullptr},
        {"--cpu", options->cpu},
        {"--code-object-version", options->code_object_version},
        {"--aux-target", options->aux_triple},
        {"--long-double", options->long_double},
    };
    struct buffer text = {};
    for (size_t i = is_host(target) ? 3 : 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][1])
            buffer_format(&text, " %s %s", pairs[i][0], command_quote_shown(arena, pairs[i][1]));
    return arena_adopt(arena, buffer_finish(&text, nullptr));
}
