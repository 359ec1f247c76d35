/* libiberty's parse tree of a mangled name. */
#ifndef ZTI_ABI_NAME_TREE_H
#define ZTI_ABI_NAME_TREE_H

#include <demangle.h>
#include <stdbool.h>

typedef struct demangle_component node;

enum { USUAL_NODES = 512 };

struct name_tree {
    node *root;      /* NULL if the name is malformed */
    node *allocated; /* if `room` was too small; for the caller to free */
    node room[USUAL_NODES];
};

/* `options` are libiberty's. False if memory ran out. */
bool name_tree_parse(struct name_tree *tree, const char *name, int options);

#endif
