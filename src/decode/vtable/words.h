/* What one slot holds: a number, or a pointer to a type_info, a function or other data. */
#ifndef ZTI_DECODE_VTABLE_WORDS_H
#define ZTI_DECODE_VTABLE_WORDS_H

#include "decode/vtable/survey.h"

enum { COST_OF_A_WORD = 8 };

const struct section_extent *find_section(struct survey *survey, uint64_t place);

/* Empty if no section holds `place`. */
static inline struct section_extent section_around(struct survey *survey, uint64_t place)
{
    for (size_t i = 0; i < COUNT_OF(survey->sections); i++)
        if (place - survey->sections[i].place < survey->sections[i].size)
            return survey->sections[i];
    return *find_section(survey, place);
}

struct word read_pointer_word(struct survey *survey, uint64_t place);

/* A slot of the group in hand. A relative function is measured from the address point `point`. */
struct word read_word(struct survey *survey, uint64_t place, uint64_t point);

/* Adds the next words of the group in hand, up to `end`, while they plainly lead to functions. */
bool read_plain_functions(struct survey *survey, uint64_t end);

/* Empties the group in hand. */
void begin_group(struct survey *survey, uint64_t place, bool is_relative);

/* Thumb and microMIPS mark a function's address in its lowest bit. */
static inline uint64_t code_place(const struct image *image, uint64_t place)
{
    const enum processor processor = image->target.row->processor;
    return processor == ARM || processor == MIPS32 ? place & ~UINT64_C(1) : place;
}

#endif
