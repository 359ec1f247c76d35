#include "heap.h"

#if HAVE_MALLOPT
#include <limits.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, SMALL_JOB = 192 << 10, HEAP_STEP = 32 << 20, LARGEST_STEP = 1 << 30 };

static bool are_addresses_rationed()
{
    struct rlimit all;
    struct rlimit data;
    return sizeof(void *) < sizeof(uint64_t) || getrlimit(RLIMIT_AS, &all) != 0 ||
           getrlimit(RLIMIT_DATA, &data) != 0 || all.rlim_cur != RLIM_INFINITY ||
           data.rlim_cur != RLIM_INFINITY;
}

/* Room that is never touched costs nothing, unless addresses are rationed. Files come last. */
static int first_step(const char *last_word)
{
    enum { FOR_EACH_BYTE = 4 };
    struct stat file;
    if (stat(last_word, &file) != 0 || file.st_size < HEAP_STEP / FOR_EACH_BYTE ||
        are_addresses_rationed())
        return HEAP_STEP;
    return file.st_size < LARGEST_STEP / FOR_EACH_BYTE ? (int)file.st_size * FOR_EACH_BYTE
                                                       : LARGEST_STEP;
}

/*
 * Faulting in fresh memory is a fifth of a large job. So all threads share one heap, which grows in
 * one step and never shrinks, and past what a small job needs it is in huge pages.
 */
void prepare_heap(int count, char *const *words)
{
    const int step = count > 1 ? first_step(words[count - 1]) : HEAP_STEP;
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP / 2);
    char *start = sbrk(0);
    const size_t padding = -((uintptr_t)start + SMALL_JOB) % HUGE_PAGE;
    if (sbrk((intptr_t)padding) == start) {
        mallopt(M_TOP_PAD, step);
        void *volatile first = malloc(1);
        free(first);
        madvise(start + padding + SMALL_JOB, (size_t)step - HUGE_PAGE, MADV_HUGEPAGE);
    }
    mallopt(M_TOP_PAD, HEAP_STEP);
}
#else
void prepare_heap(int, char *const *)
{
}
#endif
