#include "link/file_cache.h"

#include "abi/apple.h"
#include "base/str.h"
#include "input/archs.h"
#include "input/choose_target.h"
#include "input/folder.h"
#include "toolchain/question.h"

enum { MOST_DESCRIPTORS = 64 };

struct cached_file *file_cache_find(const struct file_cache *cache, const char *path)
{
    struct stat status;
    if (equal(path, "-") || stat(path, &status) != 0)
        return nullptr;
    struct probe probe = index_probe(hash_number(status.st_ino));
    for (uint32_t i = 0; index_next(&cache->by_inode, &probe, &i);)
        if (same_file(&cache->all.items[i]->file->status, &status))
            return cache->all.items[i];
    return nullptr;
}

static bool note_failure(struct file_cache *cache, const zti_error *cause, zti_error *error)
{
    if (cause->status == ZTI_NO_MEMORY)
        return no_memory(error);
    return names_has(&cache->failures, cause->message) ||
           names_add(&cache->failures, arena_copy(&cache->arena, cause->message)) != NOT_FOUND ||
           no_memory(error);
}

static void learn_arch(struct file_cache *cache, const zti_target *target)
{
    if (!cache->arch && target && apple_arch_of(target))
        cache->arch = apple_arch_of(target)->name;
}

static zti_file *read_one_slice(struct file_cache *cache, const char *path, unsigned flags,
                                zti_error *error)
{
    const struct driver *driver = &cache->driver;
    const struct search search = {cache->link->sysroot ? cache->link->sysroot : driver->sysroot,
                                  {driver->directories.items, driver->directories.count}};
    zti_file *file =
        file_read(path, (struct read_options){DEPTH_LINKAGE, flags, cache->arch}, &search, error);
    if (!file || !has_one_slice(file, error)) {
        zti_file_free(file);
        return nullptr;
    }
    learn_arch(cache, file_target(file));
    for (size_t i = 0; !cache->arch && i < file->modules.count; i++)
        cache->arch = file->modules.items[i].log.arch;
    return file;
}

static bool holds_descriptor(const zti_file *file)
{
    return file->sources.count && file->sources.items->partial &&
           file->sources.items->partial->fd >= 0;
}

bool file_cache_take(struct file_cache *cache, const char *path, unsigned flags,
                     struct cached_file **cached, zti_error *error)
{
    *cached = file_cache_find(cache, path);
    if (*cached)
        return true;
    flags |= (cache->link->read_flags & (READ_MAPPED | READ_LTO)) | READ_KEEP_OPEN |
             READ_VTABLE_SYMBOLS |
             (cache->descriptors < MOST_DESCRIPTORS ? READ_KEEP_DESCRIPTOR : 0U);
    zti_error cause;
    zti_file *file = read_one_slice(cache, path, flags, &cause);
    if (!file)
        return note_failure(cache, &cause, error);
    struct cached_file *added = arena_array(&cache->arena, 1, sizeof *added);
    if (!added || !VEC_PUSH(&cache->all, added)) {
        zti_file_free(file);
        return no_memory(error);
    }
    *added = (struct cached_file){file, cache->all.count - 1};
    *cached = added;
    cache->descriptors += holds_descriptor(file);
    return index_add(&cache->by_inode, hash_number(file->status.st_ino), cache->all.count - 1) ||
           no_memory(error);
}

bool file_cache_check_copies(struct file_cache *cache, zti_error *error)
{
    for (size_t i = 0; cache->descriptors && i < cache->all.count; i++) {
        const zti_file *file = cache->all.items[i]->file;
        zti_error cause;
        if (holds_descriptor(file) &&
            !source_check_unchanged(file->sources.items, file->path, &cause) &&
            !note_failure(cache, &cause, error))
            return false;
    }
    return true;
}

static bool take_all(struct file_cache *cache, zti_strings paths, unsigned flags, cached_vec *files,
                     zti_error *error)
{
    for (size_t i = 0; i < paths.count; i++) {
        struct cached_file *cached = nullptr;
        if (!file_cache_take(cache, paths.items[i], flags, &cached, error))
            return false;
        if (cached && !VEC_PUSH(files, cached))
            return no_memory(error);
    }
    return true;
}

static bool note_dependencies(struct names *needed, const struct module *module)
{
    bool ok = true;
    for (size_t i = 0; ok && i < module->linkage.dependency_count; i++)
        ok = names_add(needed, module->linkage.dependencies[i].name) != NOT_FOUND;
    return ok;
}

/* A library that another of them needs is not opened by itself, so it comes after them. */
static bool add_in_order(struct file_cache *cache, const cached_vec *libraries, bool is_global)
{
    struct names needed = {};
    bool ok = true;
    for (size_t i = 0; ok && i < libraries->count; i++)
        ok = note_dependencies(&needed, first_module(libraries->items[i]));
    for (int is_needed = 0; is_needed <= 1; is_needed++)
        for (size_t i = 0; ok && i < libraries->count; i++)
            if (names_has(&needed, module_soname(first_module(libraries->items[i]))) == is_needed)
                ok = VEC_PUSH(&cache->plugins,
                              ((struct plugin){libraries->items[i], is_global, true}));
    names_free(&needed);
    return ok;
}

/* A folder may hold libraries for several architectures. Those of the others are left for later. */
static bool has_arch_in_hand(struct file_cache *cache, const char *path)
{
    struct slices own;
    struct slices *all = &cache->folder_archs;
    if (!peek_at_archs(path, &own) || !own.count)
        return true;
    for (size_t i = 0; i < own.count && all->count < MOST_SLICES; i++)
        if (!slice_for(all, own.items[i].arch))
            all->items[all->count++] = own.items[i];
    cache->arch = cache->arch ? cache->arch : own.items[0].arch;
    if (slice_for(&own, cache->arch))
        return true;
    cache->arena.failed |= !VEC_PUSH(&cache->passed_over, ((struct passed_over){path, own}));
    return false;
}

static bool take_folder(struct file_cache *cache, const char *folder, bool is_global,
                        zti_error *error)
{
    string_vec paths = {};
    cached_vec libraries = {};
    zti_error cause;
    const size_t failures = cache->failures.list.count;
    const size_t passed_over = cache->passed_over.count;
    bool holds_input = false; /* as an app holds its program */
    bool ok = list_images(&cache->arena, folder, cache->link, &paths, &cause) ||
              note_failure(cache, &cause, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        struct cached_file *cached = nullptr;
        show_progress(cache->link, (zti_progress){ZTI_READING, paths.items[i], i, paths.count});
        ok = !has_arch_in_hand(cache, paths.items[i]) ||
             file_cache_take(cache, paths.items[i], READ_REGULAR | READ_IN_FOLDER, &cached, error);
        holds_input |= cache->inputs.count && cached == cache->inputs.items[0];
        if (ok && cached && is_of_kind(cached, ZTI_MODULE_LIBRARY))
            ok = VEC_PUSH(&libraries, cached) || no_memory(error);
    }
    if (ok && !libraries.count && !holds_input && cache->failures.list.count == failures &&
        cache->passed_over.count == passed_over) {
        error_set(&cause, ZTI_BAD_INPUT, "%s: a folder with no shared library in or under it",
                  folder);
        ok = note_failure(cache, &cause, error);
    }
    ok = ok && (add_in_order(cache, &libraries, is_global) || no_memory(error));
    free(paths.items);
    free(libraries.items);
    return ok;
}

/* A folder always stands for plug-ins, and what is not a library is always an input. */
static bool take_named(struct file_cache *cache, const char *path, bool is_plugin, bool is_global,
                       zti_error *error)
{
    struct cached_file *cached = nullptr;
    if (is_folder(path))
        return take_folder(cache, path, is_global, error);
    if (!file_cache_take(cache, path, READ_LOGS, &cached, error))
        return false;
    if (cached && is_plugin && is_of_kind(cached, ZTI_MODULE_LIBRARY))
        return VEC_PUSH(&cache->plugins, ((struct plugin){cached, is_global})) || no_memory(error);
    return !cached || VEC_PUSH(&cache->inputs, cached) || no_memory(error);
}

static bool take_preloads(struct file_cache *cache, zti_error *error)
{
    bool ok = take_all(cache, cache->link->preloads, 0, &cache->preloads, error);
    for (size_t i = 0; ok && i < cache->preloads.count; i++)
        ok = is_of_kind(cache->preloads.items[i], ZTI_MODULE_LIBRARY) ||
             bad_argument(error, "%s: only a shared library can be preloaded",
                          cache->preloads.items[i]->file->path);
    return ok;
}

bool file_cache_open(struct file_cache *cache, const zti_link *link, zti_error *error)
{
    *cache = (struct file_cache){.link = link, .driver.family = SET_ALL};
    struct stat status;
    const struct apple_arch *arch = link->arch ? known_arch(link->arch, error) : nullptr;
    cache->arch = arch ? arch->name : nullptr;
    if (link->arch && !arch)
        return false;
    if (link->cxx && link->runtimes.count)
        return bad_argument(error, "give --runtime or --cxx, not both");
    if (link->sysroot && stat(link->sysroot, &status) != 0)
        return fail_errno(error, ZTI_BAD_ARGUMENT, link->sysroot);
    bool ok = true;
    const size_t total = link->inputs.count + link->plugins.count;
    for (size_t i = 0; ok && i < total; i++) {
        const bool is_plugin = i >= link->inputs.count;
        const size_t plugin = i - link->inputs.count;
        const char *path = is_plugin ? link->plugins.items[plugin] : link->inputs.items[i];
        show_progress(cache->link, (zti_progress){ZTI_READING, path, i, total});
        ok = take_named(cache, path, is_plugin,
                        is_plugin && link->plugin_is_global && link->plugin_is_global[plugin],
                        error);
    }
    return ok && take_preloads(cache, error) &&
           take_all(cache, link->runtimes, 0, &cache->runtimes, error);
}

bool file_cache_holds_only_linked(const struct file_cache *cache)
{
    for (size_t i = 0; i < cache->inputs.count; i++) {
        const zti_file *file = cache->inputs.items[i]->file;
        for (size_t j = 0; j < file->modules.count; j++)
            if (!module_is_linked(&file->modules.items[j]))
                return false;
    }
    return cache->inputs.count || cache->plugins.count || cache->preloads.count;
}

static void mark_as(struct cached_file *cached, const struct linker_input *input)
{
    cached->is_whole |= input->is_whole;
    cached->is_as_needed = input->is_as_needed && (cached->is_as_needed || !cached->is_named);
    cached->is_named = true;
}

/* The files that the user named come where the question's marker is: last of the command's own. */
static void mark_by_flags(struct file_cache *cache)
{
    const struct linker_line *line = &cache->driver.link;
    for (size_t i = 0; i < line->inputs.count; i++) {
        const struct linker_input *input = &line->inputs.items[i];
        struct cached_file *cached = input->path ? file_cache_find(cache, input->path) : nullptr;
        if (cached)
            mark_as(cached, input);
        if (equal(input->word, "-l" QUESTION_MARKER))
            for (size_t j = 0; j < cache->inputs.count; j++)
                mark_as(cache->inputs.items[j], input);
    }
}

bool file_cache_ask_driver(struct file_cache *cache, zti_error *error)
{
    if (cache->asked_driver)
        return true;
    cache->asked_driver = true;
    struct driver *driver = &cache->driver;
    if (!driver_ask(driver, &cache->arena, cache->link->cxx, error))
        return false;
    zti_target target;
    const bool has_target = driver->triple && target_from_triple(&target, driver->triple, nullptr);
    if (has_target && !target_is_readable(&target))
        return true;
    learn_arch(cache, has_target ? &target : nullptr);
    if (driver->not_found)
        return bad_input(error, "'%s' links %s, which was not found; name it with --runtime",
                         driver->command, driver->not_found);
    const bool links_inputs =
        cache->link->cxx && cache->inputs.count && !file_cache_holds_only_linked(cache);
    const zti_strings libraries = {driver->libraries.items,
                                   links_inputs ? driver->libraries.count : 0};
    if (!take_all(cache, libraries, READ_REGULAR, &cache->linked_by_driver, error))
        return false;
    mark_by_flags(cache);
    return take_all(cache, strings_of(&driver->runtimes), READ_REGULAR, &cache->runtimes, error);
}

void file_cache_close(struct file_cache *cache)
{
    for (size_t i = 0; i < cache->all.count; i++)
        zti_file_free(cache->all.items[i]->file);
    free(cache->all.items);
    free(cache->by_inode.slots);
    free(cache->inputs.items);
    free(cache->preloads.items);
    free(cache->linked_by_driver.items);
    free(cache->plugins.items);
    free(cache->runtimes.items);
    free(cache->passed_over.items);
    names_free(&cache->failures);
    driver_free(&cache->driver);
    arena_free(&cache->arena);
}
