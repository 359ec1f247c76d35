#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(zti_error *error, zti_status status, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_set_errno(zti_error *error, zti_status status, const char *path)
{
    const int cause = errno;
    error_set(error, cause == ENOMEM ? ZTI_NO_MEMORY : status, "%.2048s: %s", path,
              strerror(cause));
}

void error_add_place(zti_error *error, const char *place)
{
    if (!error)
        return;
    char cause[sizeof error->message];
    memcpy(cause, error->message, strlen(error->message) + 1);
    /* A long place must not crowd out the cause. */
    error_set(error, error->status, "%.1024s: %s", place, cause);
}
