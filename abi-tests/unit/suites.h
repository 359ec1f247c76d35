#ifndef ZTI_TESTS_SUITES_H
#define ZTI_TESTS_SUITES_H

#include "base/error.h"

#include <check.h>

#define ADD_ROWS(cases, test, rows) tcase_add_loop_test(cases, test, 0, (int)COUNT_OF(rows))

void add_base_tests(TCase *cases);
void add_header_tests(TCase *cases);
void add_diff_tests(TCase *cases);
void add_name_tests(TCase *cases);
void add_target_tests(TCase *cases);
void add_text_tests(TCase *cases);
void add_log_property_tests(TCase *cases);
void add_line_tests(TCase *cases);
void add_cause_tests(TCase *cases);
void add_property_tests(TCase *cases);
void add_allocation_tests(TCase *cases);

zti_target *target_named(const char *triple);

/* A file that lasts as long as the test, and its path, to be freed. */
char *temporary_file(const void *bytes, size_t size);

/* Such a file with the vtable of S. Each slot is a symbol, or "?" for a function without a name. */
char *baseline_with(const char *slots);

/* Puts the changes between two of them into words, and gives their length. */
enum { DIFF_WORDS = 1024 };
size_t diff_slots(const char *before, const char *after, char words[DIFF_WORDS], zti_error *error);

/* A seeded generator, so that every run tests the same cases. */
uint32_t random_below(uint64_t *state, uint32_t limit);

#endif
