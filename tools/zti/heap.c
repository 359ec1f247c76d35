#include "heap.h"

#if HAVE_MALLOPT
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, SMALL_JOB = 384 << 10, HEAP_STEP = 32 << 20 };

/*
 * Faulting in fresh memory is a fifth of a large job. So the heap grows in one step and never
 * shrinks, and past what a small job needs it is in huge pages.
 */
void prepare_heap(void)
{
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP / 2);
    char *start = sbrk(0);
    const size_t padding = -((uintptr_t)start + SMALL_JOB) % HUGE_PAGE;
    if (sbrk((intptr_t)padding) != start)
        return;
    void *volatile first = malloc(1);
    free(first);
    madvise(start + padding + SMALL_JOB, HEAP_STEP - HUGE_PAGE, MADV_HUGEPAGE);
}
#else
void prepare_heap(void)
{
}
#endif
