#include "link/reexports.h"

#include "abi/apple.h"
#include "base/path.h"
#include "link/loaders/loader.h"

struct reading {
    struct reexports *reexports;
    struct library_search search;
    unsigned read_flags;
};

/* An absolute name leads to the installed release, so one that came with the library is better. */
static const char *find(struct library_search *search, const struct loaded_module *requester,
                        const char *name)
{
    const struct loader *loader = loader_for(search->files.target);
    const char *beside = name[0] == '/' && !every_system_has(loader, name)
                             ? find_beside(search, module_of(requester), path_base(name))
                             : nullptr;
    const char *found = beside ? beside : loader_find(loader, search, requester, name);
    /* /usr/local/lib/libz.dylib may re-export /usr/lib/libz.dylib. */
    struct stat own;
    struct stat other;
    const bool is_itself = found && stat(found, &other) == 0 &&
                           stat(loaded_path(requester), &own) == 0 && same_file(&own, &other);
    return is_itself ? nullptr : found;
}

static bool add(struct reading *reading, const struct loaded_module *requester, const char *name)
{
    struct reexports *reexports = reading->reexports;
    struct reexport *added = arena_array(&reexports->arena, 1, sizeof *added);
    if (!added)
        return false;
    *added = (struct reexport){name, .loaded.parent = requester};
    if (!VEC_PUSH(&reexports->all, added) || names_add(&reexports->names, name) == NOT_FOUND)
        return false;
    const char *path = reexports->all.count <= MOST_DEPENDENCIES
                           ? find(&reading->search, requester, name)
                           : nullptr;
    if (!path)
        return true;
    const struct apple_arch *arch = apple_arch_of(reading->search.files.target);
    zti_error error;
    zti_file *file =
        zti_file_read_arch(path, arch ? arch->name : nullptr, reading->read_flags, &error);
    if (!file)
        return error.status != ZTI_NO_MEMORY;
    if (file->modules.count == 1 && file->modules.items[0].info.kind == ZTI_MODULE_LIBRARY) {
        added->file = file;
        added->loaded.module = &file->modules.items[0];
    } else {
        zti_file_free(file);
    }
    return true;
}

static bool follow(struct reading *reading, const struct loaded_module *requester)
{
    const struct linkage *linkage = &module_of(requester)->linkage;
    for (size_t i = 0; i < linkage->dependency_count; i++) {
        const struct dependency *dependency = &linkage->dependencies[i];
        if (dependency->reexported && !names_has(&reading->reexports->names, dependency->name) &&
            !add(reading, requester, dependency->name))
            return false;
    }
    return true;
}

bool reexports_read(struct reexports *reexports, const struct module *library, unsigned read_flags,
                    const char *sysroot)
{
    struct reading reading = {
        reexports,
        {&reexports->arena, {sysroot, .target = &library->target}, .for_linker = true},
        read_flags};
    struct loaded_module *root = arena_array(&reexports->arena, 1, sizeof *root);
    if (!root)
        return false;
    *root = (struct loaded_module){library};
    bool ok = follow(&reading, root);
    for (size_t i = 0; ok && i < reexports->all.count; i++)
        ok = !reexports->all.items[i]->file || follow(&reading, &reexports->all.items[i]->loaded);
    library_search_free(&reading.search);
    return ok && !reexports->arena.failed;
}

const char *first_unread(const struct reexports *reexports)
{
    for (size_t i = 0; i < reexports->all.count; i++)
        if (!reexports->all.items[i]->file)
            return reexports->all.items[i]->name;
    return nullptr;
}

void reexports_free(struct reexports *reexports)
{
    for (size_t i = 0; i < reexports->all.count; i++)
        zti_file_free(reexports->all.items[i]->file);
    free(reexports->all.items);
    names_free(&reexports->names);
    arena_free(&reexports->arena);
}
