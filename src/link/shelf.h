/* The files that one audit or fix has read. Each is read once, however many worlds it is in. */
#ifndef ZTI_LINK_SHELF_H
#define ZTI_LINK_SHELF_H

#include "input/file.h"
#include "link/driver.h"

struct volume {
    zti_file *file;
    bool deep;           /* read in full, not only for its symbols */
    unsigned world;      /* the last world that it joined */
    struct party *party; /* its first module there */
};

typedef VEC(struct volume *) volume_vec;

struct shelf {
    const zti_link *link;
    struct arena arena;
    volume_vec all;
    struct index by_inode;
    volume_vec inputs, plugins, runtimes;
    struct driver driver;
    bool asked_driver;
    string_vec failures; /* files that could not be read, with the reasons */
    unsigned worlds;
};

/* Reads the files that the link names. One that cannot be read is a failure, not an error. */
bool shelf_open(struct shelf *shelf, const zti_link *link, zti_error *error);
void shelf_close(struct shelf *shelf);

/* `*volume` is NULL if the file became a failure. */
bool shelf_take(struct shelf *shelf, const char *path, unsigned flags, struct volume **volume,
                zti_error *error);

/* Asks the compiler, once, and reads its runtime into `runtimes`. */
bool shelf_ask_driver(struct shelf *shelf, zti_error *error);

/* Reads again, in full, what was read for its symbols. */
bool volume_deepen(struct volume *volume, zti_error *error);

static inline const struct module *volume_module(const struct volume *volume)
{
    return volume->file->modules.count ? &volume->file->modules.items[0] : NULL;
}

#endif
