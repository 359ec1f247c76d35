/* Telling the caller of an audit or a fix how far it is. */
#ifndef ZTI_INPUT_PROGRESS_H
#define ZTI_INPUT_PROGRESS_H

#include <zti/audit.h>

/* `link` may be NULL. */
static inline void show_progress(const zti_link *link, zti_progress progress)
{
    if (link && link->progress)
        link->progress(link->progress_context, &progress);
}

#endif
