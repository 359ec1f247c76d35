/* libiberty's parse tree of a mangled name. */
#ifndef ZTI_ABI_NAME_TREE_H
#define ZTI_ABI_NAME_TREE_H

#include <demangle.h>
#include <stdbool.h>

typedef struct demangle_component node;

struct name_tree {
    node *root;  /* NULL if the name is malformed */
    node *nodes; /* for the caller to free */
};

/* `options` are libiberty's. False if memory ran out. */
bool name_tree_parse(struct name_tree *tree, const char *name, int options);

#endif
