/* Filling in a zti_error. The macros are false, so that `return fail(...)` reads as it acts. */
#ifndef ZTI_BASE_ERROR_H
#define ZTI_BASE_ERROR_H

#include <zti/zti.h>

#define PRINTF_LIKE(at) [[gnu::format(printf, at, (at) + 1)]]
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define fail(...) (error_set(__VA_ARGS__), false)
#define bad_argument(error, ...) fail(error, ZTI_BAD_ARGUMENT, __VA_ARGS__)
#define bad_input(error, ...) fail(error, ZTI_BAD_INPUT, __VA_ARGS__)
#define no_memory(error) fail(error, ZTI_NO_MEMORY, "out of memory")
#define fail_errno(error, status, path) (error_set_errno(error, status, path), false)
#define fail_in(error, place) (error_add_place(error, place), false)

PRINTF_LIKE(3) void error_set(zti_error *error, zti_status status, const char *format, ...);
void error_set_errno(zti_error *error, zti_status status, const char *path);

/* Turns "cause" into "place: cause". */
void error_add_place(zti_error *error, const char *place);

#endif
