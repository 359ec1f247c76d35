/* The heap of a process that runs once and exits. */
#ifndef ZTI_TOOL_HEAP_H
#define ZTI_TOOL_HEAP_H

/* Changes only speed, so it cannot fail. Call it with main's arguments, before any allocation. */
void prepare_heap(int count, char *const *words);

#endif
