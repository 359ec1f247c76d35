/* What bounds a vtable that has no size: the objects around it, and places that are referred to. */
#ifndef ZTI_DECODE_VTABLE_LANDMARKS_H
#define ZTI_DECODE_VTABLE_LANDMARKS_H

#include "decode/vtable/survey.h"

/* Takes the module's symbols, as landmarks or as names for functions, and its type_info. */
bool take_landmarks(struct survey *survey);

/* One that is added counts once they are sorted again. */
bool add_landmark(struct survey *survey, uint64_t start, uint64_t size);
bool sort_landmarks(struct survey *survey);

/* The end of what starts before `place`, which is past `place` if that is inside an object. */
uint64_t floor_under(struct survey *survey, uint64_t place);

/* The first start of anything from `place` on, or the end of the section before it. */
uint64_t ceiling_over(struct survey *survey, uint64_t place);

/* Finds the pointers into the sites, and the code that refers to those that need measuring. */
bool find_references(struct survey *survey);

static inline size_t first_reference(const struct survey *survey, uint64_t place)
{
    return first_from(survey->references.items, survey->references.count, place);
}

/* Whether a pointer in data leads exactly there. */
bool is_pointed_at(const struct survey *survey, uint64_t place);

/* The site that has an address point at `place`, or may have; else NULL. */
struct site *site_of_point(const struct survey *survey, uint64_t place);

#endif
