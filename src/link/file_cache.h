/* The files that one audit or fix has read. Each is read once, however many link maps it is in. */
#ifndef ZTI_LINK_FILE_CACHE_H
#define ZTI_LINK_FILE_CACHE_H

#include "input/file.h"
#include "input/progress.h"
#include "toolchain/driver.h"

struct cached_file {
    zti_file *file;
    size_t number;               /* its place in the cache */
    bool is_whole;               /* the compiler's command takes every member of it */
    bool is_named, is_as_needed; /* that command has it; and has it only under --as-needed */
};

typedef VEC(struct cached_file *) cached_vec;

struct plugin {
    struct cached_file *cached;
    bool is_global;
    bool is_from_folder;
};

/* A file in a folder that has nothing for the architecture in hand. */
struct passed_over {
    const char *path;
    struct slices archs;
};

struct file_cache {
    const zti_link *link;
    struct arena arena;
    cached_vec all;
    struct index by_inode;
    cached_vec inputs, preloads, runtimes;
    cached_vec linked_by_driver; /* the libraries that the compiler command names itself */
    VEC(struct plugin) plugins;  /* in the order that they are opened */
    struct driver driver;
    bool asked_driver;
    const char *arch;           /* the slice that is read of each file, once anything has told it */
    struct slices folder_archs; /* all that the libraries in folders have */
    VEC(struct passed_over) passed_over;
    struct names failures; /* files that could not be read, with the reasons */
    size_t descriptors;    /* of files that are copied only as they are read */
};

/* Reads the files that the link names. One that cannot be read is a failure, not an error. */
bool file_cache_open(struct file_cache *cache, const zti_link *link, zti_error *error);
void file_cache_close(struct file_cache *cache);

/* Makes a failure of each file that changed while it was still being copied. */
bool file_cache_check_copies(struct file_cache *cache, zti_error *error);

/* NULL unless the file has been read, under any name. */
struct cached_file *file_cache_find(const struct file_cache *cache, const char *path);

/* `*cached` is NULL if the file became a failure. */
bool file_cache_take(struct file_cache *cache, const char *path, unsigned flags,
                     struct cached_file **cached, zti_error *error);

/* Whether the inputs are all linked already. */
bool file_cache_holds_only_linked(const struct file_cache *cache);

/* Asks the compiler, once, and reads its runtime into `runtimes`. */
bool file_cache_ask_driver(struct file_cache *cache, zti_error *error);

/* If not, the runtime that is read is only this machine's. */
static inline bool names_runtime(const zti_link *link)
{
    return link->cxx || link->runtimes.count;
}

static inline const struct module *first_module(const struct cached_file *cached)
{
    return cached->file->modules.count ? &cached->file->modules.items[0] : nullptr;
}

static inline bool is_of_kind(const struct cached_file *cached, zti_module_kind kind)
{
    return first_module(cached) && first_module(cached)->info.kind == kind;
}

#endif
