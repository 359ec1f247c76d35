/* The files in and under a folder that may be shared libraries. */
#ifndef ZTI_INPUT_FOLDER_H
#define ZTI_INPUT_FOLDER_H

#include "base/arena.h"
#include "base/vec.h"
#include "input/progress.h"

bool is_folder(const char *path);

/*
 * Adds their paths, sorted. Links to files count; links to folders are not followed. `watcher`, if
 * any, is told of the progress.
 */
bool list_images(struct arena *arena, const char *folder, const zti_link *watcher,
                 string_vec *paths, zti_error *error);

/* The program of one of Apple's NAME.app folders; else NULL. */
const char *program_of_app(struct arena *arena, const char *folder);

#endif
