#include "base/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE MADV_NORMAL /* before glibc 2.35 */
#endif

/* Covers only the pages that lie wholly inside. */
static void advise(struct span bytes, int advice)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const struct span aligned = span_from(bytes, -(uintptr_t)bytes.data % page);
    const union {
        const char *readable;
        void *address;
    } start = {aligned.data};
    if (aligned.size >= page)
        madvise(start.address, aligned.size - aligned.size % page, advice);
}

void claim_pages(void *memory, size_t size)
{
    advise((struct span){memory, size}, MADV_POPULATE_WRITE);
}

void release_pages(struct span mapped)
{
    advise(mapped, MADV_DONTNEED);
}
