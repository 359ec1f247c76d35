#include "abi/apple.h"

#include "base/str.h"

#include <stdio.h>

enum { CPU_X86 = 7, CPU_ARM = 12, CPU_POWERPC = 18, ABI_64 = 1 << 24, ABI_64_32 = 1 << 25 };
enum { SUBTYPE_MASK = 0xffffff }; /* the rest are capabilities */

/* The first of each processor also stands for its subtypes that are not listed. */
static const struct apple_arch archs[] = {
    {"x86_64", CPU_X86 | ABI_64, 3},
    {"x86_64h", CPU_X86 | ABI_64, 8},
    {"arm64", CPU_ARM | ABI_64, 0},
    {"arm64e", CPU_ARM | ABI_64, 0x80000002},
    {"arm64_32", CPU_ARM | ABI_64_32, 1},
    {"i386", CPU_X86, 3},
    {"armv7", CPU_ARM, 9},
    {"armv6", CPU_ARM, 6},
    {"armv7s", CPU_ARM, 11},
    {"armv7k", CPU_ARM, 12},
    {"ppc", CPU_POWERPC, 0},
    {"ppc64", CPU_POWERPC | ABI_64, 0},
};

static const struct {
    const char *system, *environment;
    uint32_t usual;       /* where the triple gives no release */
    uint32_t first_arm64; /* the release that brought the processor */
} platforms[PLATFORM_COUNT] = {
    [MACOS] = {"macos", "", RELEASE(10, 4), RELEASE(11, 0)},
    [IOS] = {"ios", "", RELEASE(7, 0)},
    [TVOS] = {"tvos", ""},
    [WATCHOS] = {"watchos", "", RELEASE(2, 0), RELEASE(26, 0)},
    [CATALYST] = {"ios", "-macabi", RELEASE(13, 1), RELEASE(14, 0)},
    [IOS_SIMULATOR] = {"ios", "-simulator", RELEASE(5, 0), RELEASE(14, 0)},
    [TVOS_SIMULATOR] = {"tvos", "-simulator", 0, RELEASE(14, 0)},
    [WATCHOS_SIMULATOR] = {"watchos", "-simulator", RELEASE(2, 0), RELEASE(7, 0)},
    [DRIVERKIT] = {"driverkit", "", RELEASE(19, 0), RELEASE(20, 0)},
    [XROS] = {"xros", "", RELEASE(1, 0)},
    [XROS_SIMULATOR] = {"xros", "-simulator", RELEASE(1, 0)},
};

const struct apple_arch *apple_arch_by_name(struct span name)
{
    name = span_is(name, "aarch64") ? span_of("arm64") : name;
    name = span_is(name, "aarch64_32") ? span_of("arm64_32") : name;
    name = span_is(name, "amd64") || span_is(name, "x86-64") ? span_of("x86_64") : name;
    for (size_t i = 0; i < COUNT_OF(archs); i++)
        if (span_is(name, archs[i].name))
            return &archs[i];
    return nullptr;
}

const struct apple_arch *known_arch(const char *arch, zti_error *error)
{
    const struct apple_arch *known = apple_arch_by_name(span_of(arch));
    if (!known)
        error_set(error, ZTI_BAD_ARGUMENT,
                  "unknown architecture '%.200s'; it is x86_64, x86_64h, arm64, arm64e or arm64_32",
                  arch);
    return known;
}

const struct apple_arch *apple_arch_by_number(uint32_t cpu, uint32_t subtype)
{
    const struct apple_arch *found = nullptr;
    for (const struct apple_arch *arch = archs; arch < archs + COUNT_OF(archs); arch++)
        if (arch->cpu == cpu && (!found || !((arch->subtype ^ subtype) & SUBTYPE_MASK)))
            found = arch;
    return found;
}

const struct apple_arch *apple_arch_of(const zti_target *target)
{
    if (target->system != DARWIN)
        return nullptr;
    return apple_arch_by_name((struct span){target->triple, strcspn(target->triple, "-")});
}

static void spell_triple(zti_target *target, const struct apple_arch *arch)
{
    const uint32_t release = target->release;
    const enum platform platform = target->platform ? target->platform : MACOS;
    char number[sizeof "65535.255.255"] = "";
    if (release)
        snprintf(number, sizeof number, release & 0xff ? "%u.%u.%u" : "%u.%u",
                 (unsigned)(release >> 16), (unsigned)(release >> 8 & 0xff),
                 (unsigned)(release & 0xff));
    snprintf(target->triple, sizeof target->triple, "%s-apple-%s%s%s", arch->name,
             platforms[platform].system, number, platforms[platform].environment);
}

bool apple_target(zti_target *target, const struct apple_arch *arch, enum platform platform,
                  uint32_t release)
{
    const struct target_row *row = target_rows;
    const struct target_row *const end = target_rows + target_row_count;
    while (row < end && !(row->systems == DARWIN && has_word(row->names, arch->name)))
        row++;
    if (row == end)
        return false;
    target_from_row(target, row, DARWIN);
    const bool is_known = platform < PLATFORM_COUNT && platforms[platform].system;
    /* There has never been a simulator for one processor, or a device with the other. */
    if (row->processor == X86_64 && (platform == IOS || platform == TVOS || platform == WATCHOS))
        platform = platform == IOS    ? IOS_SIMULATOR
                   : platform == TVOS ? TVOS_SIMULATOR
                                      : WATCHOS_SIMULATOR;
    target->platform = (uint8_t)(is_known ? platform : NO_PLATFORM);
    target->release = is_known ? release : 0;
    target->variant = arch->subtype;
    target->signed_vptrs = equal(arch->name, "arm64e");
    spell_triple(target, arch);
    return true;
}

static uint32_t read_release(struct span text)
{
    uint32_t release = 0;
    uint64_t part = 0;
    for (int shift = 16; shift >= 0 && take_number(&text, &part); shift -= 8) {
        release |= (uint32_t)(part < 0xff ? part : 0xff) << shift;
        text = span_from(text, 1);
    }
    return release;
}

/* macOS went from 10.15 to 11, and from 15 to 26. */
static uint32_t macos_of_kernel(uint32_t darwin)
{
    const uint32_t major = darwin >> 16;
    if (major < 20)
        return major < 4 ? 0 : RELEASE(10, major - 4);
    return RELEASE(major < 25 ? major - 9 : major + 1, 0);
}

void apple_read_triple(zti_target *target, const char *triple)
{
    struct span rest = span_of(triple);
    struct span word;
    next_field(&rest, "-", &word);
    const struct apple_arch *arch = apple_arch_by_name(word);
    const char *environment = ends_with(triple, "-macabi")      ? "-macabi"
                              : ends_with(triple, "-simulator") ? "-simulator"
                                                                : "";
    enum platform platform = MACOS;
    uint32_t release = 0;
    while (next_field(&rest, "-", &word)) {
        const size_t letters = strcspn(word.data, "0123456789-");
        const struct span number = span_from(word, letters);
        if (span_starts(word, "darwin"))
            release = macos_of_kernel(read_release(number));
        word = span_starts(word, "visionos") ? span_of("xros") : word;
        for (enum platform each = MACOS; each < PLATFORM_COUNT; each++)
            if (platforms[each].system && span_starts(word, platforms[each].system) &&
                (each == MACOS || equal(environment, platforms[each].environment))) {
                platform = each;
                release = read_release(number);
            }
    }
    if (platform == MACOS && release == RELEASE(16, 0))
        release = RELEASE(26, 0);
    apple_target(target, arch ? arch : apple_arch_of(target), platform, release);
}

uint32_t apple_minimum(const zti_target *target)
{
    const enum platform platform = target->platform;
    const uint32_t wanted = target->release ? target->release : platforms[platform].usual;
    /* A file knows best, and what it says is what the rest of its link has. */
    if (!wanted || (target->markings.from_file && target->release))
        return wanted;
    uint32_t first = target_tags_names(target) ? platforms[platform].first_arm64 : 0;
    if (platform == IOS && target->signed_vptrs)
        first = RELEASE(14, 0);
    if (platform == CATALYST && !first)
        first = platforms[platform].usual;
    return wanted > first ? wanted : first;
}
