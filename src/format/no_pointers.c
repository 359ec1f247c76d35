#include "format/no_pointers.h"

bool load_no_pointers(struct image *image, zti_error *error)
{
    (void)image, (void)error;
    return true;
}

struct pointer no_pointer_at(const struct image *image, uint64_t place)
{
    (void)image, (void)place;
    return (struct pointer){POINTER_OUTSIDE};
}

bool search_no_pointers(const struct image *image, const struct pointer_search *search)
{
    (void)image, (void)search;
    return true;
}
