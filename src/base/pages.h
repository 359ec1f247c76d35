/* Advice to the kernel about pages. It changes only speed and resident size, so it cannot fail. */
#ifndef ZTI_BASE_PAGES_H
#define ZTI_BASE_PAGES_H

#include "base/span.h"

/* Makes memory that is about to be filled resident in one call, not in a fault for each page. */
void claim_pages(void *memory, size_t size);

/* Lets the pages of mapped bytes leave this process's memory. They come back when touched. */
void release_pages(struct span mapped);

#endif
