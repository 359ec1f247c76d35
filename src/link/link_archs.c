/* Which of Apple's architectures a link or a process is for. */
#include "input/archs.h"

static void keep_common(struct slices *common, const struct slices *other)
{
    size_t kept = 0;
    for (size_t i = 0; i < common->count; i++)
        if (slice_for(other, common->items[i].arch))
            common->items[kept++] = common->items[i];
    /* With none in common, reading for the first will say which file lacks it. */
    common->count = kept ? kept : 1;
}

size_t zti_link_archs(const zti_link *link, const char *archs[ZTI_MOST_ARCHS])
{
    const zti_strings lists[] = {link->inputs, link->plugins, link->preloads};
    struct slices common = {};
    for (size_t i = 0; !link->arch && i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i].count; j++) {
            struct slices own;
            if (!peek_at_archs(lists[i].items[j], &own))
                return 0;
            if (own.count && common.count)
                keep_common(&common, &own);
            else if (own.count)
                common = own;
        }
    }
    for (size_t i = 0; i < common.count; i++)
        archs[i] = common.items[i].arch;
    return common.count;
}
