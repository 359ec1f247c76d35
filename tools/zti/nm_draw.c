#include "nm_draw.h"

#include "graph.h"
#include "terminal.h"

#include <fnmatch.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum marks { ABOVE = 1, BELOW = 2, CHOSEN = 4, DRAWN = 8, EXCLUDED = 16, VISIBLE = ABOVE | BELOW };

/* Deeper levels are numbered, or a long chain would need quadratic output. */
enum { MOST_INDENTS = 40, INDENT = 4 };

enum { LEAST_NAME_COLUMNS = 8, LONGEST_NOTES = 96 };

struct glyphs {
    const char *branch, *last, *through, *ellipsis;
    size_t width; /* of the terminal; 0 for anything else */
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

static bool matches(const struct node *node, const char *pattern)
{
    return fnmatch(pattern, node->label, 0) == 0 || fnmatch(pattern, node->symbol, 0) == 0;
}

static bool choose_where(const struct graph *graph, const char *name,
                         bool (*fits)(const struct node *, const char *))
{
    bool found = false;
    for (struct node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
        const bool is_match = fits(node, name);
        node->marks |= is_match && !(node->marks & EXCLUDED) ? VISIBLE | CHOSEN : 0;
        found |= is_match;
    }
    return found;
}

static bool is_accepted(const struct node *node, const struct filter *filter)
{
    if (filter->of_vtables)
        return node->vtable && filter_accepts(filter, &node->vtable->head);
    return node->record && filter_accepts(filter, node->record);
}

static bool choose(const struct graph *graph, const struct filter *filter)
{
    const zti_strings names = filter->arguments->values[OPT_AROUND];
    for (struct node *node = graph->nodes; node < graph->nodes + graph->count; node++)
        node->marks = filter_excludes(filter, node->symbol, node->label) ? EXCLUDED
                      : !names.count && is_accepted(node, filter)        ? ABOVE
                                                                         : 0;
    for (size_t i = 0; i < names.count; i++) {
        /* A name comes before a pattern, since Box<char*> is both. */
        if (!choose_where(graph, names.items[i], is_named) &&
            !choose_where(graph, names.items[i], matches)) {
            fprintf(stderr,
                    "zti: no class is called '%s'; for a part of a name, use '*%s*' or --match\n",
                    shown(names.items[i]), shown(names.items[i]));
            return false;
        }
    }
    graph_spread(graph, ABOVE, EXCLUDED, true);
    graph_spread(graph, BELOW, EXCLUDED, false);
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

static size_t count_functions(const zti_vtable *vtable)
{
    size_t count = 0;
    for (size_t i = 0; i < vtable->entry_count; i++)
        count += zti_vtable_entry(vtable, i)->role == ZTI_ROLE_FUNCTION;
    return count;
}

/* What follows a name, in LONGEST_NOTES bytes. */
static void write_notes(char *notes, const struct node *node, const zti_base *how)
{
    const char *derivation = !how || (how->is_public && !how->is_virtual) ? ""
                             : !how->is_virtual                           ? " [non-public]"
                             : how->is_public ? " [virtual]"
                                              : " [virtual, non-public]";
    const int length =
        snprintf(notes, LONGEST_NOTES, "%s%s%s", derivation, node->record ? "" : " (imported)",
                 node->marks & DRAWN ? " (see above)" : "");
    const size_t count = node->vtable ? count_functions(node->vtable) : 0;
    if (node->vtable && !(node->marks & DRAWN))
        snprintf(notes + length, LONGEST_NOTES - (size_t)length, " (%zu slot%s%s)", count,
                 plural(count), node->vtable->flags & ZTI_VTABLE_OPEN_END ? ", end unknown" : "");
}

static void print_label(const struct node *node, size_t taken, const struct glyphs *glyphs)
{
    const enum style style = node->marks & CHOSEN ? STYLE_BOLD : STYLE_PLAIN;
    if (!glyphs->width) {
        print_styled(stdout, style, node->label);
        return;
    }
    const size_t room =
        glyphs->width > taken + LEAST_NAME_COLUMNS ? glyphs->width - taken : LEAST_NAME_COLUMNS;
    char *label = shortened(node->label, room, glyphs->ellipsis);
    print_styled(stdout, style, label);
    free(label);
}

/* True if its heirs are still to be drawn: a class with several bases is opened once. */
static bool print_node(struct node *node, const zti_base *how, size_t column,
                       const struct glyphs *glyphs)
{
    const bool is_new = !(node->marks & DRAWN);
    char notes[LONGEST_NOTES];
    write_notes(notes, node, how);
    node->marks |= DRAWN;
    print_label(node, column + strlen(notes), glyphs);
    if (notes[0])
        print_styled(stdout, STYLE_DIM, notes);
    putchar('\n');
    return is_new;
}

static void print_tree(struct node *root, struct level *levels, struct glyphs glyphs)
{
    print_node(root, nullptr, 0, &glyphs);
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
        size_t column = INDENT * depth;
        if (depth - 1 > MOST_INDENTS)
            column = INDENT * (size_t)(MOST_INDENTS + 1) + (size_t)printf("[%zu] ", depth);
        fputs(level->next == level->end ? glyphs.last : glyphs.branch, stdout);
        if (print_node(edge->heir, edge->how, column, &glyphs))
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
    const struct glyphs glyphs =
        has_utf8 ? (struct glyphs){"├── ", "└── ", "│   ", "…", terminal_width()}
                 : (struct glyphs){"|-- ", "`-- ", "|   ", "...", terminal_width()};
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
        if (node->vtable)
            printf("\\n%zu slot%s", count_functions(node->vtable),
                   plural(count_functions(node->vtable)));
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
