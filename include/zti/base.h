/* Errors, strings, and what every other part needs. */
#ifndef ZTI_BASE_H
#define ZTI_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Room for the fields of later releases, which take it from the front. So no struct that a program
 * allocates, or steps through in an array, ever changes its size. Leave it zero.
 */
#define ZTI_RESERVED(words) void *reserved[words]

typedef enum zti_status {
    ZTI_OK,
    ZTI_BAD_ARGUMENT, /* an unknown type, set or target, or options that contradict each other */
    ZTI_BAD_INPUT,    /* a file that cannot be read or judged */
    ZTI_BAD_OUTPUT,   /* output that cannot be written */
    ZTI_NO_MEMORY
} zti_status;

typedef struct zti_error {
    zti_status status;
    char message[4096]; /* one line that names the file and the cause */
} zti_error;

typedef struct zti_strings {
    const char *const *items;
    size_t count;
} zti_strings;

const char *zti_version(void);
void zti_free(void *memory);

/* The candidate that `word` is most likely a slip for, or NULL if none is close. */
const char *zti_suggest(const char *word, zti_strings candidates);

#ifdef __cplusplus
}
#endif

#endif
