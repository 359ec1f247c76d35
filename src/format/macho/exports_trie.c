#include "format/macho/exports_trie.h"

#include "base/budget.h"
#include "base/buffer.h"

enum { EXPORT_KIND = 3, EXPORT_ABSOLUTE = 2, EXPORT_WEAK = 4, EXPORT_REEXPORT = 8 };
enum { BUDGET_PER_BYTE = 64 };

#define bad_node(error) damaged(error, "a node of its export trie is out of range")

struct node {
    struct span terminal; /* what is exported by the name that leads here, if anything */
    struct cursor edges;
    unsigned edge_count;
    size_t name_length;
};

static struct node node_at(const struct macho_image *image, uint64_t offset)
{
    struct node node = {.edges = {span_from(image->trie, offset)}};
    node.terminal = cursor_bytes(&node.edges, cursor_uleb(&node.edges));
    node.edge_count = (unsigned)cursor_uint(&node.edges, 1);
    return node;
}

static bool read_terminal(const struct macho_image *image, struct span terminal,
                          struct export *export, zti_error *error)
{
    struct cursor fields = {terminal};
    const uint64_t flags = cursor_uleb(&fields);
    const uint64_t value = cursor_uleb(&fields);
    export->weak = flags & EXPORT_WEAK;
    export->absolute = (flags & EXPORT_KIND) == EXPORT_ABSOLUTE;
    export->reexported = flags & EXPORT_REEXPORT;
    export->ordinal = export->reexported ? value : 0;
    export->address = export->reexported ? 0
                      : export->absolute ? value
                                         : image->header_address + value;
    return !fields.overrun || bad_node(error);
}

struct descent {
    const struct macho_image *image;
    const struct export_walk *walk;
    size_t prefix_length;
    VEC(struct node) path;
    struct buffer name;
    uint8_t *seen;   /* a bit for each offset */
    uint64_t budget; /* of bytes, since nodes may overlap and names share their starts */
    zti_error *error;
};

static bool may_lead_to_wanted(const struct descent *descent)
{
    const struct export_walk *walk = descent->walk;
    const struct buffer *name = &descent->name;
    if (name->count <= descent->prefix_length)
        return memcmp(name->items, walk->prefix, name->count) == 0;
    return memcmp(name->items, walk->prefix, descent->prefix_length) == 0 &&
           (!walk->letters || strchr(walk->letters, name->items[descent->prefix_length]));
}

static bool charge(uint64_t *budget, uint64_t bytes, zti_error *error)
{
    return budget_take(budget, bytes) ||
           bad_input(error,
                     "damaged Mach-O file: the names in its export trie come to more than %d "
                     "times its size",
                     BUDGET_PER_BYTE);
}

static bool enter(struct descent *descent, uint64_t offset)
{
    struct node node = node_at(descent->image, offset);
    if (node.edges.overrun)
        return bad_node(descent->error);
    if (descent->seen[offset / 8] >> offset % 8 & 1)
        return damaged(descent->error, "its export trie loops");
    descent->seen[offset / 8] |= (uint8_t)(1U << offset % 8);
    node.name_length = descent->name.count;
    if (node.edge_count && !VEC_PUSH(&descent->path, node))
        return no_memory(descent->error);
    struct export export = {{descent->name.items, descent->name.count}};
    return !node.terminal.size || export.name.size <= descent->prefix_length ||
           (charge(&descent->budget, export.name.size, descent->error) &&
            read_terminal(descent->image, node.terminal, &export, descent->error) &&
            descent->walk->visit(descent->walk->context, &export));
}

static bool follow_edge(struct descent *descent, struct node *node)
{
    const struct span label = cursor_string(&node->edges);
    const uint64_t child = cursor_uleb(&node->edges);
    const bool was_wanted = node->name_length > descent->prefix_length;
    if (node->edges.overrun)
        return bad_node(descent->error);
    if (node->name_length + label.size > LONGEST_EXPORT)
        return bad_input(descent->error, "an export's name is past the limit of %d bytes",
                         LONGEST_EXPORT);
    descent->name.count = node->name_length;
    buffer_add(&descent->name, label.data, label.size);
    if (descent->name.failed)
        return no_memory(descent->error);
    return charge(&descent->budget, label.size + 1, descent->error) &&
           (!(was_wanted || may_lead_to_wanted(descent)) || enter(descent, child));
}

uint64_t lookup_budget(const struct macho_image *image)
{
    return LONGEST_EXPORT + (uint64_t)BUDGET_PER_BYTE * image->base.bytes.size;
}

bool walk_exports(const struct macho_image *image, const struct export_walk *walk, zti_error *error)
{
    if (!image->trie.size)
        return true;
    struct descent descent = {image,
                              walk,
                              strlen(walk->prefix),
                              .seen = calloc(image->trie.size / 8 + 1, 1),
                              .budget = lookup_budget(image),
                              .error = error};
    bool ok = descent.seen ? enter(&descent, 0) : no_memory(error);
    while (ok && descent.path.count) {
        struct node *node = &descent.path.items[descent.path.count - 1];
        if (node->edge_count--)
            ok = follow_edge(&descent, node);
        else
            descent.path.count--;
    }
    free(descent.seen);
    free(descent.path.items);
    free(descent.name.items);
    return ok;
}

bool find_export(const struct macho_image *image, const char *name, uint64_t *budget,
                 struct export *export, bool *found, zti_error *error)
{
    *found = false;
    if (!image->trie.size)
        return true;
    struct node node = node_at(image, 0);
    while (*name && node.edge_count-- && !node.edges.overrun) {
        const struct span label = cursor_string(&node.edges);
        const uint64_t child = cursor_uleb(&node.edges);
        if (!charge(budget, label.size + 1, error))
            return false;
        if (label.size && label.data[0] == name[0] && !node.edges.overrun &&
            strncmp(name, label.data, label.size) == 0) {
            name += label.size;
            node = node_at(image, child);
        }
    }
    if (node.edges.overrun)
        return bad_node(error);
    *found = !*name && node.terminal.size;
    return !*found || read_terminal(image, node.terminal, export, error);
}
