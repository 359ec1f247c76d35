/* The steps that loaders take to find a library. Each gives a path, or NULL. */
#ifndef ZTI_LINK_LOADERS_LIBRARY_SEARCH_H
#define ZTI_LINK_LOADERS_LIBRARY_SEARCH_H

#include "input/loader_cache.h"
#include "input/search.h"
#include "link/loaded_module.h"
#include "link/loaders/path_index.h"

enum { MOST_LOADER_ATTEMPTS = 1 << 17 };

struct library_search {
    struct arena *arena;       /* holds the paths that are found */
    struct search files;       /* the sysroot, the target and the compiler's directories */
    const char *library_path;  /* as LD_LIBRARY_PATH, or NULL */
    const struct module *root; /* the program, or the library that stands for one, or NULL */
    bool for_linker;           /* also look beside the module, and in Debian's cross tree */
    size_t attempts; /* directories tried since the last plug-in, of which there is a limit */
    string_vec system_directories; /* for the loader to fill in on first use */
    struct loader_cache cache;     /* the same */
    struct path_index indexes[2];  /* of the last long run path, and of `library_path` */
    /* Takes the place of a look into a directory, where a loader looks into its folders first. */
    const char *(*look_in)(struct library_search *search, const char *directory, const char *name);
    unsigned lacks_level; /* of glibc-hwcaps, the first that the processor lacks; 0 if it has all */
    unsigned best_level;  /* below that, of the libraries that were found */
};

typedef const char *directory_search(struct library_search *search, const char *directory,
                                     const char *name);

/* In a directory of this machine. A file for another target is passed over. */
const char *find_in(struct library_search *search, const char *directory, const char *name);
const char *find_in_each(struct library_search *search, zti_strings directories, const char *name);

/* In a directory as the target names it: under the sysroot first, if it is absolute. */
const char *find_in_target(struct library_search *search, const char *directory, const char *name);

/* Asks `find` of each directory in `list`, which may be NULL. An empty entry names none. */
const char *find_in_list(struct library_search *search, const char *list, const char *separators,
                         directory_search *find, const char *name);

/* In the module's directory, and in that of the file which it is a link to. */
const char *find_beside(struct library_search *search, const struct module *module,
                        const char *name);

/* The directory is as the target names it, and is looked for only under the sysroot. */
void add_system_directory(struct library_search *search, const char *directory);
const char *find_in_system_directories(struct library_search *search, const char *name);

/* A loader knows a program's directory by its real path, and a library's as it was found. */
const char *origin_of(struct arena *arena, const struct module *module);

/* The first word of the triple of the module's row, which paths name its processor by. */
const char *processor_word(struct arena *arena, const struct module *module);

void library_search_free(struct library_search *search);

/* NULL if the libraries have no program. */
static inline const struct module *search_program(const struct library_search *search)
{
    return search->root && search->root->info.kind == ZTI_MODULE_PROGRAM ? search->root : nullptr;
}

#endif
