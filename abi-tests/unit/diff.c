/* zti_diff through the library, on baselines small enough to read. */
#include "suites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *baseline_with(const char *slots)
{
    char text[2048] = "{\"schema\": 1, \"vtables\": [{\"symbol\": \"_ZTV1S\", \"defined\": true, "
                      "\"entries\": [{\"role\": \"offset-to-top\"}, {\"role\": \"rtti\"}";
    for (size_t length; (length = strcspn(slots, " ")); slots += length + (slots[length] == ' '))
        snprintf(strchr(text, '\0'), 200,
                 ", {\"role\": \"function\", \"%s\": \"%.*s\", \"%s\": true}",
                 *slots == '?' ? "remark" : "symbol", (int)length, slots,
                 strncmp(slots, "__cxa_pure", 10) == 0 ? "pure" : "unnamed");
    memcpy(strchr(text, '\0'), "]}]}", sizeof "]}]}");
    return temporary_file(text, strlen(text));
}

size_t diff_slots(const char *before, const char *after, char words[DIFF_WORDS], zti_error *error)
{
    zti_file *old = zti_file_read(before, ZTI_READ_VTABLES, error);
    zti_file *new = old ? zti_file_read(after, ZTI_READ_VTABLES, error) : nullptr;
    const zti_diff_options options = {.allow = {(const char *[]){"ns::*,int"}, 1}};
    zti_changes *changes = new ? zti_diff_with(old, new, &options, error) : nullptr;
    zti_file_free(old);
    zti_file_free(new);
    size_t length = 0;
    words[0] = '\0';
    for (size_t i = 0; changes && i < changes->count; i++) {
        const zti_change *change = &changes->items[i];
        length += (size_t)snprintf(words + length, DIFF_WORDS - length, "%s %s%s", change->change,
                                   change->subject, change->breaking ? "!" : ".");
    }
    zti_changes_free(changes);
    return length;
}

static const struct {
    const char *before, *after, *changes;
} edits[] = {
    {"_ZN1B1fEv", "_ZN1S1fEv", "changed slot 0."},
    {"_ZN1S1fEv", "_ZN1B1fEv", "changed slot 0!"},
    {"__cxa_pure_virtual", "_ZN1S1fEv", "changed slot 0."},
    {"_ZN1S1fEv", "__cxa_pure_virtual", "changed slot 0!"},
    {"_ZN1S1fEv", "_ZNK1S1fEv", "removed S::f()!added S::f() const!"},
    {"_ZN1BcvN2ns1TEEv", "_ZN1ScvN2ns1TEEv", "changed slot 0."},
    {"_ZN1ScvN1a1TEEv", "_ZN1ScvN1b1TEEv", "removed S::operator a::T()!added S::operator b::T()!"},
    {"_ZN1BclEPFvvE", "_ZN1SclEPFvvE", "changed slot 0."},
    {"_ZN1SD1Ev _ZN1SD0Ev", "_ZN1BD2Ev _ZN1SD0Ev", ""},
    {"_ZN1SD1Ev _ZN1SD0Ev", "_ZN1SD0Ev _ZN1SD1Ev", "moved S::~S()!moved S::~S() [deleting]!"},
    {"_ZN1S1fEv _ZThn8_N1S1gEv", "_ZN1S1fEv.lto_priv.0 _ZThn16_N1S1gEv", ""},
    {"_ZN1S1fEv ?", "? ?", ""},
    {"_ZN1S1fEv ?", "? _ZN1S1fEv", "moved S::f()!"},
    {"_ZN1S1fEv __cxa_pure_virtual", "__cxa_pure_virtual _ZN1S1fEv", "moved S::f()!"},
    {"? __cxa_pure_virtual", "__cxa_pure_virtual ?", "changed slot 0!"},
    {"? ?", "? ? ?", "added a function without a name!"},
    /* A covariant override has a thunk in the inherited slot, and a slot of its own. */
    {"_ZN1B1fEv", "_ZTch0_h8_N1S1fEv _ZN1S1fEv", "changed slot 0.added S::f()!"},
};

START_TEST(matches_slots)
{
    char *paths[] = {baseline_with(edits[_i].before), baseline_with(edits[_i].after)};
    char words[DIFF_WORDS];
    zti_error error = {};
    diff_slots(paths[0], paths[1], words, &error);
    ck_assert_str_eq(error.message, "");
    ck_assert_str_eq(words, edits[_i].changes);
    free(paths[0]);
    free(paths[1]);
}
END_TEST

START_TEST(refuses_a_shallow_file)
{
    char *path = temporary_file("_ZTIi\n", strlen("_ZTIi\n"));
    zti_file *files[] = {zti_file_read(path, 0, nullptr),
                         zti_file_read(path, ZTI_READ_SHALLOW, nullptr)};
    zti_error error;
    ck_assert_ptr_null(zti_diff(files[_i], files[!_i], &error));
    ck_assert_int_eq(error.status, ZTI_BAD_ARGUMENT);
    zti_file_free(files[0]);
    zti_file_free(files[1]);
    free(path);
}
END_TEST

START_TEST(compares_no_slots_that_were_not_read)
{
    char *path = baseline_with("_ZN1S1fEv");
    zti_file *files[] = {zti_file_read(path, ZTI_READ_VTABLES | ZTI_READ_NO_ENTRIES, nullptr),
                         zti_file_read(path, ZTI_READ_VTABLES, nullptr)};
    ck_assert_uint_eq(zti_module_vtable(zti_file_module(files[0], 0), 0)->entry_count, 0);
    zti_error error;
    ck_assert_ptr_null(zti_diff(files[_i], files[!_i], &error));
    ck_assert_ptr_nonnull(strstr(error.message, "nothing to compare"));
    zti_file_free(files[0]);
    zti_file_free(files[1]);
    free(path);
}
END_TEST

void add_diff_tests(TCase *cases)
{
    ADD_ROWS(cases, matches_slots, edits);
    tcase_add_loop_test(cases, refuses_a_shallow_file, 0, 2);
    tcase_add_loop_test(cases, compares_no_slots_that_were_not_read, 0, 2);
}
