#include "link/shelf.h"

#include "base/str.h"

static struct volume *find_volume(const struct shelf *shelf, const struct stat *status)
{
    struct probe probe = index_probe(hash_number(status->st_ino));
    for (uint32_t i = 0; index_next(&shelf->by_inode, &probe, &i);)
        if (same_file(&shelf->all.items[i]->file->status, status))
            return shelf->all.items[i];
    return NULL;
}

static bool note_failure(struct shelf *shelf, const zti_error *cause, zti_error *error)
{
    if (cause->status == ZTI_NO_MEMORY)
        return no_memory(error);
    for (size_t i = 0; i < shelf->failures.count; i++)
        if (equal(shelf->failures.items[i], cause->message))
            return true;
    return VEC_PUSH(&shelf->failures, arena_copy(&shelf->arena, cause->message)) ||
           no_memory(error);
}

bool shelf_take(struct shelf *shelf, const char *path, unsigned flags, struct volume **volume,
                zti_error *error)
{
    struct stat status;
    *volume = !equal(path, "-") && stat(path, &status) == 0 ? find_volume(shelf, &status) : NULL;
    if (*volume)
        return true;
    const struct driver *driver = &shelf->driver;
    const struct search search = {shelf->link->sysroot ? shelf->link->sysroot : driver->sysroot,
                                  {driver->directories.items, driver->directories.count}};
    flags |= (shelf->link->read_flags & ZTI_READ_MAPPED) | READ_LINKAGE | READ_KEEP_BYTES;
    zti_error cause;
    zti_file *file = file_read(path, flags, &search, &cause);
    if (!file)
        return note_failure(shelf, &cause, error);
    struct volume *added = arena_array(&shelf->arena, 1, sizeof *added);
    if (!added || !VEC_PUSH(&shelf->all, added)) {
        zti_file_free(file);
        return no_memory(error);
    }
    *added = (struct volume){.file = file};
    *volume = added;
    return index_add(&shelf->by_inode, hash_number(file->status.st_ino), shelf->all.count - 1) ||
           no_memory(error);
}

static bool take_all(struct shelf *shelf, zti_strings paths, unsigned flags, volume_vec *volumes,
                     zti_error *error)
{
    for (size_t i = 0; i < paths.count; i++) {
        struct volume *volume = NULL;
        if (!shelf_take(shelf, paths.items[i], flags, &volume, error))
            return false;
        if (volume && !VEC_PUSH(volumes, volume))
            return no_memory(error);
    }
    return true;
}

bool shelf_open(struct shelf *shelf, const zti_link *link, zti_error *error)
{
    *shelf = (struct shelf){.link = link, .driver.family = SET_ALL};
    struct stat status;
    if (link->cxx && link->runtimes.count)
        return bad_argument(error, "give --runtime or --cxx, not both");
    if (link->sysroot && stat(link->sysroot, &status) != 0)
        return fail_errno(error, ZTI_BAD_ARGUMENT, link->sysroot);
    return take_all(shelf, link->inputs, READ_LOGS, &shelf->inputs, error) &&
           take_all(shelf, link->runtimes, 0, &shelf->runtimes, error) &&
           take_all(shelf, link->plugins, 0, &shelf->plugins, error);
}

bool shelf_ask_driver(struct shelf *shelf, zti_error *error)
{
    if (shelf->asked_driver)
        return true;
    shelf->asked_driver = true;
    struct driver *driver = &shelf->driver;
    if (!driver_ask(driver, &shelf->arena, shelf->link->cxx, error))
        return false;
    zti_target target;
    if (driver->triple && target_from_triple(&target, driver->triple, NULL) &&
        !target_is_elf(&target))
        return true;
    if (driver->not_found)
        return bad_input(error, "'%s' links %s, which was not found; name it with --runtime",
                         driver->command, driver->not_found);
    return take_all(shelf, (zti_strings){driver->runtimes.items, driver->runtimes.count},
                    READ_REGULAR, &shelf->runtimes, error);
}

bool volume_deepen(struct volume *volume, zti_error *error)
{
    zti_file *file = volume->file;
    for (size_t i = 0; !volume->deep && i < file->modules.count; i++) {
        struct module *module = &file->modules.items[i];
        if (module_is_elf(module) &&
            !module_read(module, &file->arena, module->bytes, READ_KEEP_BYTES, error))
            return fail_in(error, module_name(&file->arena, module));
    }
    volume->deep = true;
    return true;
}

void shelf_close(struct shelf *shelf)
{
    for (size_t i = 0; i < shelf->all.count; i++)
        zti_file_free(shelf->all.items[i]->file);
    free(shelf->all.items);
    free(shelf->by_inode.slots);
    free(shelf->inputs.items);
    free(shelf->plugins.items);
    free(shelf->runtimes.items);
    free(shelf->failures.items);
    driver_free(&shelf->driver);
    arena_free(&shelf->arena);
}
