#include "link/loaders/run_path.h"

#include "base/buffer.h"
#include "base/path.h"
#include "base/str.h"
#include "input/system_directories.h"

#include <limits.h>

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

const char *expand_run_path(struct arena *arena, const struct module *owner, struct span entry,
                            const char *lib, const char *platform)
{
    struct buffer text = {};
    while (entry.size && text.count < PATH_MAX) {
        if (take_variable(&entry, "ORIGIN")) {
            buffer_add_text(&text, origin_of(arena, owner));
        } else if (take_variable(&entry, "LIB")) {
            buffer_add_text(&text, lib);
        } else if (take_variable(&entry, "PLATFORM")) {
            buffer_add_text(&text, platform);
        } else {
            buffer_add(&text, entry.data, 1);
            entry = span_from(entry, 1);
        }
    }
    return text.count || text.failed ? arena_adopt(arena, buffer_finish(&text, nullptr)) : ".";
}

const char *find_in_entry(struct library_search *search, const struct module *owner,
                          struct span entry, const char *name)
{
    struct arena scratch = {};
    /* $LIB is fixed when glibc is built, and distributions differ. */
    const char *const libs[] = {
        arena_format(&scratch, "lib/%s", multiarch_of(&scratch, &owner->target)), "lib64", "lib"};
    /* $PLATFORM is the kernel's name for the processor, which glibc refines on Intel's. */
    const char *const platforms[] = {processor_word(&scratch, owner), "haswell", "xeon_phi"};
    const bool is_x86 = owner->target.row->processor == X86_64;
    const size_t lib_count = span_contains(entry, "LIB") ? COUNT_OF(libs) : 1;
    const size_t choices =
        lib_count * (is_x86 && span_contains(entry, "PLATFORM") ? COUNT_OF(platforms) : 1);
    const char *found = nullptr;
    for (size_t i = 0; !found && i < choices; i++) {
        const char *directory =
            expand_run_path(&scratch, owner, entry, libs[i % lib_count], platforms[i / lib_count]);
        found = span_starts(entry, "/") ? find_in_target(search, directory, name)
                                        : find_in(search, directory, name);
    }
    arena_free_scratch(&scratch, search->arena);
    return found;
}

static void make_index(struct library_search *search, struct path_index *index,
                       const struct module *owner, struct span list, const char *separators)
{
    index->is_made = true;
    struct span rest = list;
    for (struct span entry; next_field(&rest, separators, &entry);
         index->known = list.size - rest.size) {
        if (++search->attempts > MOST_LOADER_ATTEMPTS || span_contains(entry, "LIB") ||
            span_contains(entry, "PLATFORM"))
            return;
        const char *directory = expand_run_path(&index->arena, owner, entry, "", "");
        if (index->arena.failed || !path_index_add(index, directory, index->known))
            return;
    }
}

/* The part of the list that may have `name`. A long one is indexed once that is worth it. */
static struct span worth_trying(struct library_search *search, struct path_index *index,
                                const struct module *owner, struct span list,
                                const char *separators, const char *name)
{
    enum { LONG_LIST = 256, WALKS_BEFORE_INDEX = 4 };
    if (list.size < LONG_LIST || search->files.sysroot || strchr(name, '/'))
        return list;
    if (index->list != list.data || index->owner != owner) {
        path_index_free(index);
        *index = (struct path_index){list.data, owner};
    }
    if (!index->is_made && index->walked / WALKS_BEFORE_INDEX >= list.size)
        make_index(search, index, owner, list, separators);
    return span_from(list, path_index_start(index, name));
}

static const char *find_in_entries(struct library_search *search, const struct module *owner,
                                   const char *list, const char *separators, const char *name)
{
    struct path_index *index = &search->indexes[list == search->library_path];
    const struct span all =
        worth_trying(search, index, owner, span_of(list ? list : ""), separators, name);
    struct span rest = all;
    const char *found = nullptr;
    for (struct span entry; !found && next_field(&rest, separators, &entry) &&
                            ++search->attempts <= MOST_LOADER_ATTEMPTS;)
        found = find_in_entry(search, owner, entry, name);
    index->walked += index->list == list ? all.size - rest.size : 0;
    return found;
}

const char *find_in_run_path(struct library_search *search, const struct module *owner,
                             const char *list, const char *name)
{
    return find_in_entries(search, owner, list, ":", name);
}

const char *find_in_library_path(struct library_search *search, const struct module *owner,
                                 const char *name)
{
    return find_in_entries(search, owner, search->library_path, ":;", name);
}

const char *find_by_path(struct library_search *search, const struct module *owner,
                         const char *path)
{
    return find_in_entry(search, owner, span_of(path_directory(search->arena, path)),
                         path_base(path));
}
