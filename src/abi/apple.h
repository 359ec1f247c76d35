/* Apple's targets, which name a platform and the oldest release of it that code is to run on. */
#ifndef ZTI_ABI_APPLE_H
#define ZTI_ABI_APPLE_H

#include "abi/target.h"

/* Numbered as LC_BUILD_VERSION numbers them. */
enum platform {
    NO_PLATFORM,
    MACOS,
    IOS,
    TVOS,
    WATCHOS,
    CATALYST = 6,
    IOS_SIMULATOR,
    TVOS_SIMULATOR,
    WATCHOS_SIMULATOR,
    DRIVERKIT,
    XROS,
    XROS_SIMULATOR,
    PLATFORM_COUNT
};

#define RELEASE(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

/* An architecture, as -arch names it. The numbers are those of a Mach-O header. */
struct apple_arch {
    const char *name;
    uint32_t cpu, subtype;
};

/* NULL for one that zti does not know. It may know the name of one that has no target. */
const struct apple_arch *apple_arch_by_name(struct span name);
const struct apple_arch *apple_arch_by_number(uint32_t cpu, uint32_t subtype);

/* For a name that the user gave. */
const struct apple_arch *known_arch(const char *arch, zti_error *error);

/* NULL unless the target is one of Apple's. */
const struct apple_arch *apple_arch_of(const zti_target *target);

/* False if the architecture has no row. A `release` of 0 stands for the platform's first. */
bool apple_target(zti_target *target, const struct apple_arch *arch, enum platform platform,
                  uint32_t release);

/* Completes a target that has its row, from the rest of its triple. */
void apple_read_triple(zti_target *target, const char *triple);

/* The oldest release that the target's code runs on, as Clang settles it; 0 if it gives none. */
uint32_t apple_minimum(const zti_target *target);

/* Whether the runtime compares two names as strings if both pointers have their top bit set. */
static inline bool target_tags_names(const zti_target *target)
{
    return target->system == DARWIN && target->row->processor == AARCH64 &&
           target_pointer_size(target) == 8;
}

#endif
