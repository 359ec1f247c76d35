#include "graph.h"

#include "records.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

static struct node node_for(const char *symbol, const zti_typeinfo *record)
{
    const bool is_here = record && is_defined_here(record);
    const bool is_private = is_here && (record->traits & ZTI_PRIVATE);
    return (struct node){symbol, is_private ? record : nullptr, is_here ? record : nullptr};
}

static int compare_nodes(const void *left, const void *right)
{
    const struct node *a = left;
    const struct node *b = right;
    const int order = a->symbol == b->symbol ? 0 : strcmp(a->symbol, b->symbol);
    const uint64_t a_address = a->owner ? a->owner->address : 0;
    const uint64_t b_address = b->owner ? b->owner->address : 0;
    if (order || a_address != b_address)
        return order ? order : a_address < b_address ? -1 : 1;
    return ((uintptr_t)a->owner > (uintptr_t)b->owner) -
           ((uintptr_t)a->owner < (uintptr_t)b->owner);
}

/* With NULL `nodes`, only counts. A base that the module defines has its own turn. */
static size_t collect(struct node *nodes, const zti_module *module)
{
    size_t count = 0;
    for (const zti_typeinfo *record = module->typeinfos;
         record && record < module->typeinfos + module->typeinfo_count; record++) {
        if (!is_class(record->kind) || !is_defined_here(record))
            continue;
        if (nodes)
            nodes[count] = node_for(record->symbol, record);
        count++;
        for (uint32_t i = 0; i < record->base_count; i++) {
            const zti_base *base = &record->bases[i];
            if (base->typeinfo && is_defined_here(base->typeinfo) && is_class(base->typeinfo->kind))
                continue;
            if (nodes)
                nodes[count] = node_for(base->symbol, base->typeinfo);
            count++;
        }
    }
    return count;
}

static size_t collect_all(struct node *nodes, zti_file *const *files, size_t file_count)
{
    size_t count = 0;
    const zti_module *module = nullptr;
    for (size_t i = 0; i < file_count; i++)
        for (size_t j = 0; (module = zti_file_module(files[i], j)); j++)
            count += collect(nodes ? nodes + count : nullptr, module);
    return count;
}

static int compare_by_base(const void *left, const void *right)
{
    const struct edge *a = left;
    const struct edge *b = right;
    if (a->base != b->base)
        return a->base < b->base ? -1 : 1;
    const int order = strcmp(a->heir->label, b->heir->label);
    return order ? order : (a->heir > b->heir) - (a->heir < b->heir);
}

static void connect(struct graph *graph, size_t edge_count)
{
    struct edge *edge = graph->by_heir = allocate(edge_count, sizeof *edge);
    for (struct node *heir = graph->nodes; heir < graph->nodes + graph->count; heir++) {
        heir->bases = edge;
        for (size_t i = 0; i < heir->base_count; i++) {
            const zti_base *how = &heir->record->bases[i];
            const struct node key = node_for(how->symbol, how->typeinfo);
            *edge++ = (struct edge){
                bsearch(&key, graph->nodes, graph->count, sizeof key, compare_nodes), heir, how};
        }
    }
    graph->by_base =
        memcpy(allocate(edge_count, sizeof *edge), graph->by_heir, edge_count * sizeof *edge);
    qsort(graph->by_base, edge_count, sizeof *edge, compare_by_base);
    for (size_t i = edge_count; i-- > 0;) {
        graph->by_base[i].base->heirs = &graph->by_base[i];
        graph->by_base[i].base->heir_count++;
    }
}

static void attach_vtables(const struct graph *graph, const zti_module *module)
{
    const zti_vtable *vtable = nullptr;
    for (size_t i = 0; (vtable = zti_module_vtable(module, i)); i++) {
        if (vtable->kind != ZTI_VTABLE || !vtable->typeinfo)
            continue;
        const struct node key = node_for(vtable->typeinfo->symbol, vtable->typeinfo);
        struct node *node = bsearch(&key, graph->nodes, graph->count, sizeof key, compare_nodes);
        if (node && !node->vtable)
            node->vtable = vtable;
    }
}

void graph_build(struct graph *graph, zti_file *const *files, size_t count)
{
    const size_t total = collect_all(nullptr, files, count);
    struct node *nodes = allocate(total, sizeof *nodes);
    collect_all(nodes, files, count);
    qsort(nodes, total, sizeof *nodes, compare_nodes);
    *graph = (struct graph){.nodes = nodes};
    for (size_t i = 0; i < total; i++) {
        if (!graph->count || compare_nodes(&nodes[graph->count - 1], &nodes[i]) != 0)
            nodes[graph->count++] = nodes[i];
        else if (!nodes[graph->count - 1].record)
            nodes[graph->count - 1].record = nodes[i].record;
    }
    size_t edge_count = 0;
    for (struct node *node = nodes; node < nodes + graph->count; node++) {
        node->label = node->symbol[0] ? demangled(node->symbol, ZTI_DEMANGLE_TYPE)
                                      : must(strdup("(unknown)"));
        node->base_count = node->record ? node->record->base_count : 0;
        edge_count += node->base_count;
    }
    connect(graph, edge_count);
    const zti_module *module = nullptr;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; (module = zti_file_module(files[i], j)); j++)
            attach_vtables(graph, module);
}

void graph_spread(const struct graph *graph, unsigned mark, unsigned barrier, bool to_bases)
{
    const struct node **pending = allocate(graph->count, sizeof(struct node *));
    size_t count = 0;
    for (size_t i = 0; i < graph->count; i++)
        if (graph->nodes[i].marks & mark)
            pending[count++] = &graph->nodes[i];
    while (count) {
        const struct node *node = pending[--count];
        for (size_t i = 0; i < (to_bases ? node->base_count : node->heir_count); i++) {
            struct node *next = to_bases ? node->bases[i].base : node->heirs[i].heir;
            if (next->marks & (mark | barrier))
                continue;
            pending[count++] = next;
            next->marks |= mark;
        }
    }
    free(pending);
}

void graph_free(struct graph *graph)
{
    for (size_t i = 0; i < graph->count; i++)
        free(graph->nodes[i].label);
    free(graph->nodes);
    free(graph->by_heir);
    free(graph->by_base);
}
