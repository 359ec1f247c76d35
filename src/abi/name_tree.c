/*
 * This does the job of cplus_demangle_v3_components, which cannot be used: it never sets the field
 * that chooses between the two grammars of a name such as A::x, so whether a name parses depends
 * on what was on the stack. The functions beneath it are exported, but not in a public header.
 */
#include "abi/name_tree.h"

#include "base/str.h"

#include <stdlib.h>

/* The start of libiberty's struct d_info, unchanged since 2004, and ample room for the rest. */
struct parser {
    const char *start, *end;
    int options;
    const char *next;
    node *nodes;
    int node_count, most_nodes;
    node **substitutions;
    int substitution_count, most_substitutions;
    unsigned char rest[128];
};

void cplus_demangle_init_info(const char *name, int options, size_t length, struct parser *parser);
node *cplus_demangle_mangled_name(struct parser *parser, int is_top_level);
node *cplus_demangle_type(struct parser *parser);

/* The field is the only one that libiberty leaves alone, so filling all of `rest` sets it. */
enum grammar { OLD_GRAMMAR, CURRENT_GRAMMAR };

static bool parse(struct name_tree *tree, const char *name, int options, enum grammar grammar)
{
    struct parser parser;
    memset(parser.rest, (int)grammar, sizeof parser.rest);
    cplus_demangle_init_info(name, options, strlen(name), &parser);
    const size_t size = (size_t)parser.most_nodes * sizeof(node) +
                        (size_t)parser.most_substitutions * sizeof(node *);
    if (size > sizeof tree->room && !tree->allocated)
        tree->allocated = malloc(size);
    parser.nodes = size > sizeof tree->room ? tree->allocated : tree->room;
    if (!parser.nodes)
        return false;
    parser.substitutions = (void *)(parser.nodes + parser.most_nodes);
    node *root = starts_with(name, "_Z") ? cplus_demangle_mangled_name(&parser, true)
                                         : cplus_demangle_type(&parser);
    tree->root = parser.next == parser.end ? root : NULL;
    return true;
}

bool name_tree_parse(struct name_tree *tree, const char *name, int options)
{
    tree->allocated = NULL;
    return parse(tree, name, options, CURRENT_GRAMMAR) &&
           (tree->root || parse(tree, name, options, OLD_GRAMMAR));
}
