#include "link/loader.h"

#include "base/buffer.h"
#include "base/path.h"
#include "base/str.h"
#include "link/driver.h"

#include <limits.h>

enum { MOST_DEPENDENCIES_TRIED = 16 };

/* Takes $NAME or ${NAME} off the front of `text`. */
static bool take_variable(struct span *text, const char *name)
{
    const bool braced = span_starts(*text, "${");
    const struct span rest = span_from(*text, braced ? 2 : 1);
    const struct span after = span_from(rest, strlen(name));
    if (!span_starts(*text, "$") || !span_starts(rest, name) ||
        (braced ? !span_starts(after, "}") : after.size && is_identifier_char(after.data[0])))
        return false;
    *text = span_from(after, braced);
    return true;
}

/* The loader knows a program by its real path, and a library by the path it was found at. */
static const char *origin_of(struct arena *arena, const struct module *module)
{
    const char *path = module->info.path;
    return path_directory(arena,
                          module->info.kind == ZTI_MODULE_PROGRAM ? path_real(arena, path) : path);
}

static const char *expand(struct arena *arena, const struct module *owner, struct span entry,
                          const char *lib)
{
    struct buffer text = {0};
    const char *triple = owner->target.row->triple;
    while (entry.size && text.count < PATH_MAX) {
        if (take_variable(&entry, "ORIGIN")) {
            buffer_add_text(&text, origin_of(arena, owner));
        } else if (take_variable(&entry, "LIB")) {
            buffer_add_text(&text, lib);
        } else if (take_variable(&entry, "PLATFORM")) {
            buffer_add(&text, triple, strcspn(triple, "-"));
        } else {
            buffer_add(&text, entry.data, 1);
            entry = span_from(entry, 1);
        }
    }
    return text.count || text.failed ? arena_adopt(arena, buffer_finish(&text, NULL)) : ".";
}

static const char *search_entry(struct arena *arena, const struct search *search,
                                const struct module *owner, struct span entry, const char *name)
{
    struct arena scratch = {0};
    /* $LIB is fixed when glibc is built, and distributions differ. */
    const char *const libs[] = {
        arena_format(&scratch, "lib/%s", multiarch_of(&scratch, &owner->target)), "lib64", "lib"};
    const size_t choices = span_contains(entry, "LIB") ? COUNT_OF(libs) : 1;
    const char *found = NULL;
    for (size_t i = 0; !found && i < choices; i++) {
        const char *directory = expand(&scratch, owner, entry, libs[i]);
        if (search->sysroot && span_starts(entry, "/"))
            found =
                search_directory(arena, search, search_rooted(&scratch, search, directory), name);
        found = found ? found : search_directory(arena, search, directory, name);
    }
    arena->failed |= scratch.failed;
    arena_free(&scratch);
    return found;
}

static const char *search_list(struct arena *arena, struct loader *loader,
                               const struct module *owner, const char *list, const char *name)
{
    struct span rest = span_of(list ? list : "");
    const char *separators = list == loader->library_path ? ":;" : ":";
    const char *found = NULL;
    for (struct span entry; !found && next_field(&rest, separators, &entry) &&
                            ++loader->attempts <= MOST_LOADER_ATTEMPTS;)
        found = search_entry(arena, &loader->search, owner, entry, name);
    return found;
}

static const char *search_beside(struct arena *arena, const struct search *search,
                                 const struct module *module, const char *name)
{
    const char *path = module->info.path;
    const char *found = search_directory(arena, search, path_directory(arena, path), name);
    return found ? found
                 : search_directory(arena, search, path_directory(arena, path_real(arena, path)),
                                    name);
}

const char *loader_find(struct arena *arena, struct loader *loader, const struct lineage *requester,
                        const char *name)
{
    const struct module *module = requester->module;
    struct search *search = &loader->search;
    const bool is_interpreter = loader->interpreter && equal(name, path_base(loader->interpreter));
    const char *path = is_interpreter ? loader->interpreter : name;
    const char *found = NULL;
    if (strchr(path, '/'))
        found = search_entry(arena, search, module, span_of(path_directory(arena, path)),
                             path_base(path));
    if (found || strchr(name, '/'))
        return found;
    const struct lineage *first = requester;
    /* RPATH is inherited, and RUNPATH, which is not, turns it off. */
    for (const struct lineage *link = requester; link; first = link, link = link->parent)
        if (!found && !module->runpath && !link->module->runpath)
            found = search_list(arena, loader, link->module, link->module->rpath, name);
    found = found ? found : search_list(arena, loader, first->module, loader->library_path, name);
    found = found ? found : search_list(arena, loader, module, module->runpath, name);
    if (!found && loader->generous)
        found = search_beside(arena, search, module, name);
    if (!found && !module->no_default_paths)
        found = search_file(arena, search, name, NULL);
    if (!found && loader->generous)
        found = search_directory(
            arena, search, arena_format(arena, "/usr/%s/lib", module->target.row->triple), name);
    return found;
}

static bool defines_int(const zti_file *file)
{
    for (size_t i = 0; i < file->modules.count; i++)
        for (size_t j = 0; j < file->modules.items[i].records.count; j++) {
            const zti_typeinfo *record = &file->modules.items[i].records.items[j];
            if ((record->traits & ZTI_EXPORTED) && equal(record->symbol, "_ZTIi"))
                return true;
        }
    return false;
}

const char *find_providing_dependency(struct arena *arena, const zti_file *file,
                                      const char *sysroot, unsigned read_flags)
{
    const char *provider = NULL;
    const char *by_name = NULL;
    size_t tried = 0;
    for (size_t i = 0; !provider && i < file->modules.count; i++) {
        const struct module *module = &file->modules.items[i];
        struct loader loader = {.search = {sysroot, .target = &module->target}, .generous = true};
        for (size_t j = 0; !provider && j < module->needed.count && tried < MOST_DEPENDENCIES_TRIED;
             j++) {
            const char *name = module->needed.items[j];
            if (!is_runtime_name(name) && module->needed.count > MOST_DEPENDENCIES_TRIED)
                continue;
            tried++;
            const char *path = loader_find(arena, &loader, &(struct lineage){module, NULL}, name);
            zti_file *dependency =
                path ? file_read(path, read_flags | READ_FUNDAMENTAL | READ_REGULAR, NULL, NULL)
                     : NULL;
            if (dependency && defines_int(dependency))
                provider = path;
            else if (!dependency && is_runtime_name(name))
                by_name = arena_copy(arena, name);
            zti_file_free(dependency);
        }
        search_free(&loader.search);
    }
    return provider ? provider : by_name;
}
