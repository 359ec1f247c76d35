/* The class hierarchy, as a tree for the terminal or a graph for Graphviz. */
#include "graph.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum marks { ABOVE = 1, BELOW = 2, CHOSEN = 4, DRAWN = 8, VISIBLE = ABOVE | BELOW };

/* Deeper levels are numbered, or a long chain would need quadratic output. */
enum { MOST_INDENTS = 40 };

struct glyphs {
    const char *branch, *last, *through;
};

struct level {
    const struct edge *next, *end;
};

static bool is_spelled_out(const struct node *node, const char *name)
{
    char *label = demangled(node->symbol, ZTI_DEMANGLE_TYPE | ZTI_DEMANGLE_VERBOSE);
    const bool is_match = strcmp(name, label) == 0;
    free(label);
    return is_match;
}

static bool is_named(const struct node *node, const char *name)
{
    return (strstr(name, "std::basic_") && is_spelled_out(node, name)) ||
           strcmp(name, node->label) == 0 || strcmp(name, node->symbol) == 0 ||
           (node->symbol[0] && strcmp(name, node->symbol + strlen("_ZTI")) == 0);
}

static bool choose(const struct graph *graph, const struct filter *filter)
{
    const zti_strings names = filter->arguments->values[OPT_AROUND];
    for (size_t i = 0; i < names.count; i++) {
        bool found = false;
        for (struct node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
            const bool is_match = is_named(node, names.items[i]);
            node->marks |= is_match ? VISIBLE | CHOSEN : 0;
            found |= is_match;
        }
        if (!found) {
            fprintf(stderr, "zti: no class is called '%s'; --match takes a part of a name\n",
                    shown(names.items[i]));
            return false;
        }
    }
    for (struct node *node = graph->nodes; !names.count && node < graph->nodes + graph->count;
         node++)
        node->marks = node->record && filter_accepts(filter, node->record) ? ABOVE : 0;
    graph_spread(graph, ABOVE, true);
    graph_spread(graph, BELOW, false);
    return true;
}

static struct level level_under(const struct node *node)
{
    struct level level = {node->heirs,
                          node->heir_count ? node->heirs + node->heir_count : node->heirs};
    while (level.end != level.next && !(level.end[-1].heir->marks & VISIBLE))
        level.end--;
    return level;
}

/* True if its heirs are still to be drawn: a class with several bases is opened once. */
static bool print_node(struct node *node, const zti_base *how)
{
    const bool is_new = !(node->marks & DRAWN);
    node->marks |= DRAWN;
    print_styled(stdout, node->marks & CHOSEN ? STYLE_BOLD : STYLE_PLAIN, node->label);
    if (how && (how->is_virtual || !how->is_public))
        print_styled(stdout, STYLE_DIM,
                     !how->is_virtual ? " [non-public]"
                     : how->is_public ? " [virtual]"
                                      : " [virtual, non-public]");
    if (!node->record)
        print_styled(stdout, STYLE_DIM, " (imported)");
    if (!is_new)
        print_styled(stdout, STYLE_DIM, " (see above)");
    putchar('\n');
    return is_new;
}

static void print_tree(struct node *root, struct level *levels, struct glyphs glyphs)
{
    print_node(root, NULL);
    size_t depth = 0;
    levels[depth++] = level_under(root);
    while (depth) {
        struct level *level = &levels[depth - 1];
        if (level->next == level->end) {
            depth--;
            continue;
        }
        const struct edge *edge = level->next++;
        if (!(edge->heir->marks & VISIBLE))
            continue;
        for (size_t i = 0; i + 1 < depth && i < MOST_INDENTS; i++)
            fputs(levels[i].next == levels[i].end ? "    " : glyphs.through, stdout);
        if (depth - 1 > MOST_INDENTS)
            printf("[%zu] ", depth);
        fputs(level->next == level->end ? glyphs.last : glyphs.branch, stdout);
        if (print_node(edge->heir, edge->how))
            levels[depth++] = level_under(edge->heir);
    }
}

static bool is_root(const struct node *node)
{
    for (size_t i = 0; i < node->base_count; i++)
        if (node->bases[i].base->marks & VISIBLE)
            return false;
    return true;
}

static int compare_labels(const void *left, const void *right)
{
    const struct node *a = *(struct node *const *)left;
    const struct node *b = *(struct node *const *)right;
    const int order = strcmp(a->label, b->label);
    return order ? order : (a > b) - (a < b);
}

static void print_forest(const struct graph *graph)
{
    const bool has_utf8 = setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
    const struct glyphs glyphs = has_utf8 ? (struct glyphs){"├── ", "└── ", "│   "}
                                          : (struct glyphs){"|-- ", "`-- ", "|   "};
    struct level *levels = allocate(graph->count, sizeof *levels);
    struct node **roots = allocate(graph->count, sizeof(struct node *));
    size_t count = 0;
    for (struct node *node = graph->nodes; node < graph->nodes + graph->count; node++)
        if ((node->marks & VISIBLE) && is_root(node))
            roots[count++] = node;
    qsort(roots, count, sizeof(struct node *), compare_labels);
    for (size_t i = 0; i < count; i++)
        print_tree(roots[i], levels, glyphs);
    /* A cycle has no root. */
    for (struct node *node = graph->nodes; node < graph->nodes + graph->count; node++)
        if ((node->marks & VISIBLE) && !(node->marks & DRAWN))
            print_tree(node, levels, glyphs);
    free(roots);
    free(levels);
}

static void print_dot_label(const char *label)
{
    enum { LINE = 100 }; /* dot cannot lay out a node that is thousands of characters wide */
    size_t column = 0;
    for (const char *c = shown(label); *c; c++, column++) {
        if (column >= LINE && (*c & 0xc0) != 0x80) {
            fputs("\\n\" + \"", stdout);
            column = 0;
        }
        fputs(*c == '"' || *c == '\\' ? "\\" : "", stdout);
        putchar(*c);
        fputs(*c == '&' ? "amp;" : "", stdout);
    }
}

static void print_dot(const struct graph *graph)
{
    puts("digraph rtti {\n  rankdir=LR;\n  node [shape=box, fontname=\"Helvetica\", height=0.3];\n"
         "  edge [dir=back, arrowtail=empty];");
    for (const struct node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        if (!(node->marks & VISIBLE))
            continue;
        printf("  n%td [label=\"", node - graph->nodes);
        print_dot_label(node->label);
        printf("\"%s];\n", node->marks & CHOSEN ? ", style=bold"
                           : node->record       ? ""
                                                : ", style=dashed");
        for (const struct edge *edge = node->bases; edge < node->bases + node->base_count; edge++)
            if (edge->base->marks & VISIBLE)
                printf("  n%td -> n%td%s%s;\n", edge->base - graph->nodes, node - graph->nodes,
                       edge->how->is_virtual ? " [style=dashed]" : "",
                       edge->how->is_public ? "" : " [color=red]");
    }
    puts("}");
}

enum exit_status print_hierarchy(const struct filter *filter, zti_file *const *files, size_t count)
{
    struct graph graph;
    graph_build(&graph, files, count);
    const bool has_subject = choose(&graph, filter);
    if (has_subject)
        (given(filter->arguments, OPT_DOT) ? print_dot : print_forest)(&graph);
    graph_free(&graph);
    return has_subject ? EXIT_CLEAN : EXIT_TROUBLE;
}
