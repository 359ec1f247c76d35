/* What Debian's static libraries call in glibc, and musl lacks. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define DEFINE(type, name, parameters)                                                             \
    type glibc_##name parameters __asm__("__" #name);                                              \
    type glibc_##name parameters

/* The fortified forms add a flag, and for a buffer its size, which are of no use here. */
#define LIKE_PRINTF(at, values) __attribute__((format(printf, at, values)))
#define UNUSED __attribute__((unused))
#define FORWARD(call)                                                                              \
    va_list values;                                                                                \
    va_start(values, format);                                                                      \
    const int result = call;                                                                       \
    va_end(values);                                                                                \
    return result

DEFINE(LIKE_PRINTF(3, 4) int, fprintf_chk, (FILE * out, UNUSED int flag, const char *format, ...))
{
    FORWARD(vfprintf(out, format, values));
}

DEFINE(LIKE_PRINTF(2, 3) int, printf_chk, (UNUSED int flag, const char *format, ...))
{
    FORWARD(vprintf(format, values));
}

DEFINE(LIKE_PRINTF(5, 6) int, snprintf_chk,
       (char *out, size_t size, UNUSED int flag, UNUSED size_t room, const char *format, ...))
{
    FORWARD(vsnprintf(out, size, format, values));
}

DEFINE(LIKE_PRINTF(4, 5) int, sprintf_chk,
       (char *out, UNUSED int flag, UNUSED size_t room, const char *format, ...))
{
    FORWARD(vsprintf(out, format, values));
}

DEFINE(LIKE_PRINTF(3, 0) int, vasprintf_chk,
       (char **out, UNUSED int flag, const char *format, va_list values))
{
    return vasprintf(out, format, values);
}

DEFINE(LIKE_PRINTF(3, 0) int, vfprintf_chk,
       (FILE * out, UNUSED int flag, const char *format, va_list values))
{
    return vfprintf(out, format, values);
}

DEFINE(LIKE_PRINTF(5, 0) int, vsnprintf_chk,
       (char *out, size_t size, UNUSED int flag, UNUSED size_t room, const char *format,
        va_list values))
{
    return vsnprintf(out, size, format, values);
}

DEFINE(char *, strcat_chk, (char *out, const char *text, size_t room))
{
    return strncat(out, text, room - strlen(out) - 1);
}

DEFINE(void, longjmp_chk, (jmp_buf place, int value))
{
    longjmp(place, value);
}

/* Nothing here logs, or cancels a thread. */
#define NOTHING(name)                                                                              \
    DEFINE(void, name, (void))                                                                     \
    {                                                                                              \
    }
NOTHING(vsyslog_chk)
NOTHING(pthread_register_cancel)
NOTHING(pthread_unregister_cancel)
NOTHING(pthread_unwind_next)

const char *find_byte(const char *bytes, int wanted) __asm__("rawmemchr");
const char *find_byte(const char *bytes, int wanted)
{
    while (*bytes != (char)wanted)
        bytes++;
    return bytes;
}
