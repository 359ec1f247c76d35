/* The heap of a process that runs once and exits. */
#ifndef ZTI_TOOL_HEAP_H
#define ZTI_TOOL_HEAP_H

/* Changes only speed, so it cannot fail. Call it before anything is allocated. */
void prepare_heap(void);

#endif
