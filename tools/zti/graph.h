/* The class hierarchy of some files. Damaged input may give it cycles. */
#ifndef ZTI_TOOL_GRAPH_H
#define ZTI_TOOL_GRAPH_H

#include <zti/zti.h>

struct edge {
    struct node *base, *heir;
    const zti_base *how;
};

struct node {
    const char *symbol;
    const zti_typeinfo *owner;  /* for a local class, whose name alone does not identify it */
    const zti_typeinfo *record; /* NULL if it is only known as a base */
    const zti_vtable *vtable;   /* if the files were read with theirs */
    char *label;
    struct edge *bases, *heirs;
    size_t base_count, heir_count;
    unsigned marks;
};

struct graph {
    struct node *nodes;
    size_t count;
    struct edge *by_heir, *by_base;
};

void graph_build(struct graph *graph, zti_file *const *files, size_t count);
void graph_free(struct graph *graph);

/* Gives `mark` to the bases, or the heirs, of every node that has it, however remote. It neither
 * reaches nor passes a node that has `barrier`. */
void graph_spread(const struct graph *graph, unsigned mark, unsigned barrier, bool to_bases);

#endif
