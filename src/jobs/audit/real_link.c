#include "jobs/audit/real_link.h"

#include "base/path.h"
#include "base/str.h"
#include "jobs/audit/diagnose.h"
#include "jobs/audit/explain.h"
#include "jobs/audit/explain_order.h"

struct replay {
    zti_link link;
    struct file_cache cache;
    struct link_map map;
    zti_target target;
};

/* No compiler is asked: the linker has said which runtime there was, if any. */
static bool replay_open(struct replay *replay, const struct real_link *real, zti_strings inputs,
                        zti_strings runtimes, zti_error *error)
{
    *replay = (struct replay){.link = {inputs, runtimes, .sysroot = real->sysroot,
                                       .read_flags = real->read_flags | READ_LTO}};
    if (!file_cache_open(&replay->cache, &replay->link, error))
        return false;
    replay->cache.asked_driver = true;
    replay->cache.driver.directories = real->directories;
    bool is_known = real->triple && target_from_triple(&replay->target, real->triple, nullptr);
    /* GCC's triple does not follow its flags, so any file knows better. */
    for (size_t i = 0; is_known && i < replay->cache.all.count; i++)
        is_known = !file_target(replay->cache.all.items[i]->file);
    const struct link_map_options options = {.target = is_known ? &replay->target : nullptr};
    return link_map_build(&replay->map, &replay->cache, options, error);
}

static void replay_close(struct replay *replay)
{
    link_map_free(&replay->map);
    file_cache_close(&replay->cache);
}

/* Code that is linked with a shared library has a system around it too. */
static bool shows_hosting(const char *path, const struct cached_file *cached)
{
    return (cached && is_of_kind(cached, ZTI_MODULE_LIBRARY)) ||
           matches_any("libc.* libc[-_]* libg.a libSystem.* libmsvcrt* libucrt*", path_base(path));
}

bool explain_real_link(const struct real_link *link, struct report *report, zti_error *error)
{
    struct replay replay = {};
    string_vec inputs = {};
    string_vec unread = {};
    struct linker_run linker_run = {link->taken, .folders = link->directories};
    bool ok = command_add(&inputs, link->files.items, link->files.count, error) &&
              COMMAND_ADD(&inputs, error, link->log) &&
              replay_open(&replay, link, strings_of(&inputs), link->runtimes, error);
    for (size_t i = 0; ok && i < link->files.count; i++) {
        const char *path = link->files.items[i];
        const struct cached_file *cached = file_cache_find(&replay.cache, path);
        linker_run.is_hosted |= shows_hosting(path, cached);
        if (!cached)
            ok = VEC_PUSH(&unread, path) || no_memory(error);
    }
    linker_run.unread = strings_of(&unread);
    linker_run.is_hosted |= !link->files.count;
    if (link->runtimes.count && !replay.map.runtimes.count)
        replay.map.why_no_runtime = "the runtime cannot be read";
    else if (!link->files.count)
        replay.map.why_no_runtime = "the files of the link are not known";
    ok = ok && diagnose_linker_run(&replay.map, &linker_run, report, link->mending, error);
    replay_close(&replay);
    free(inputs.items);
    free(unread.items);
    return ok;
}

bool explain_forgotten_libraries(const struct real_link *link, const char *output,
                                 struct report *report, zti_error *error)
{
    struct replay replay = {};
    need_vec needs = {};
    struct unlinked_library *unlinked = nullptr;
    bool ok = replay_open(&replay, link, (zti_strings){&output, 1}, (zti_strings){}, error) &&
              find_needs(&replay.map, false, &needs, error) &&
              ((unlinked = calloc(needs.count + 1, sizeof *unlinked)) || no_memory(error)) &&
              find_unlinked_libraries(&replay.map, &needs, (zti_strings){}, link->directories,
                                      unlinked, error);
    const struct diagnosis diagnosis = {&replay.map, report};
    for (size_t i = 0; ok && !replay.map.missing.count && i < needs.count; i++) {
        if (!unlinked[i].path || needs.items[i].at.loaded->role != ROLE_INPUT)
            continue;
        zti_finding finding = explain_unlinked(&diagnosis, &needs.items[i], &unlinked[i]);
        finding.severity = ZTI_WARNING;
        finding.message =
            SAY(report, "%s; so it loads only in a program that has the class already",
                finding.message);
        report_need(&diagnosis, &needs.items[i], finding);
    }
    replay_close(&replay);
    free(needs.items);
    free(unlinked);
    return ok;
}
