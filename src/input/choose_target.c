#include "input/choose_target.h"

#include "base/str.h"

struct owned_target {
    zti_target target; /* first, so that the public pointer converts back */
    struct arena arena;
};

bool infer_target(const zti_file *file, zti_target *target)
{
    const zti_target *best = file_target(file);
    if (!best)
        return false;
    *target = *best;
    for (size_t i = 0; i < file->modules.count; i++) {
        const zti_target *other = &file->modules.items[i].target;
        target->relative_vtables |= other->relative_vtables;
        /* A stray member in assembly does not speak for the toolchain. */
        if (other->markings.stack == STACK_MARKED)
            target->markings.stack = STACK_MARKED;
    }
    return true;
}

bool shows_other_system(const zti_target *target, const zti_target *own)
{
    /* A PowerPC object that names its long double is no longer marked as assumed. */
    const bool is_assumed =
        target->assumed_glibc || (target->system == GLIBC && target_is_powerpc(target));
    return !is_assumed && target->system != own->system;
}

static bool keep_attributes(zti_target *target, struct arena *arena, zti_error *error)
{
    for (size_t i = 0; i < MOST_ATTRIBUTE_SECTIONS; i++) {
        struct span *bytes = &target->markings.attributes[i].bytes;
        bytes->data = bytes->size ? arena_copy_n(arena, bytes->data, bytes->size) : "";
    }
    return arena_ok(arena, error);
}

bool has_one_slice(const zti_file *file, zti_error *error)
{
    const struct module *modules = file->modules.items;
    for (size_t i = 1; i < file->modules.count; i++)
        if (!same(modules[i].info.arch, modules[0].info.arch) && modules[i].info.arch &&
            modules[0].info.arch)
            return bad_argument(error, "%s is for both %s and %s; pick one with --arch", file->path,
                                modules[0].info.arch, modules[i].info.arch);
    return true;
}

static bool target_like(zti_target *target, struct arena *arena, const zti_target_options *options,
                        zti_error *error)
{
    const char *path = options->like;
    zti_file *file =
        file_read(path, (struct read_options){DEPTH_FUNDAMENTAL, 0, options->arch}, nullptr, error);
    const bool ok =
        file && has_one_slice(file, error) &&
        (infer_target(file, target) ||
         bad_input(error, "%s: holds no object or linked file to take a target from", path)) &&
        keep_attributes(target, arena, error);
    zti_file_free(file);
    return ok;
}

bool choose_target(zti_target *target, struct arena *arena, const zti_target_options *options,
                   const zti_target *inferred, zti_error *error)
{
    bool ok = true;
    if (options->triple && options->like)
        return bad_argument(error, "give --target or --like, not both");
    if (options->triple) {
        ok = target_from_triple(target, options->triple, error);
    } else if (options->like) {
        ok = target_like(target, arena, options, error);
    } else if (inferred) {
        *target = *inferred;
        ok = keep_attributes(target, arena, error);
    } else if (options->arch) {
        ok = target_from_triple(target,
                                equal(options->arch, "arm64_32") ? "arm64_32-apple-watchos"
                                                                 : "arm64-apple-macos",
                                error);
    } else {
        ok = target_from_host(target, error);
    }
    return ok && target_apply(target, options, error);
}

zti_target *zti_target_new(const zti_target_options *options, zti_error *error)
{
    struct owned_target *owned = calloc(1, sizeof *owned);
    if (!owned) {
        (void)no_memory(error);
        return nullptr;
    }
    if (choose_target(&owned->target, &owned->arena, options, nullptr, error))
        return &owned->target;
    zti_target_free(&owned->target);
    return nullptr;
}

void zti_target_free(zti_target *target)
{
    if (target)
        arena_free(&((struct owned_target *)target)->arena);
    free(target);
}
