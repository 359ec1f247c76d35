/* The changes that `zti diff` found, for people and for machines. */
#ifndef ZTI_TOOL_CHANGES_H
#define ZTI_TOOL_CHANGES_H

#include "terminal.h"

/* A line for each cause, and the totals. */
void print_changes(const zti_changes *changes, const zti_diff_options *options);
void print_changes_json(const zti_changes *changes);

/* "vtable for S (_ZTV1S): S::f() was slot 2, is slot 3". */
void print_change_words(FILE *stream, const zti_change *change);

enum { LONGEST_DOUBTS = 320 };

/* What was not decided, as clauses that each start with "; ". False if there is nothing to say. */
bool describe_doubts(const zti_changes *changes, bool strict, char text[LONGEST_DOUBTS]);

size_t count_unallowed(const zti_changes *changes);
size_t count_undecided(const zti_changes *changes); /* among those */

#endif
