#include "suites.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

zti_target *target_named(const char *triple)
{
    zti_error error = {ZTI_OK};
    zti_target *target = zti_target_new(&(zti_target_options){.triple = triple}, &error);
    ck_assert_msg(target, "%.200s", error.message);
    return target;
}

char *temporary_file(const void *bytes, size_t size)
{
    const int fd = memfd_create("test", 0);
    char *path = nullptr;
    ck_assert_int_eq(write(fd, bytes, size), (ssize_t)size);
    ck_assert_int_gt(asprintf(&path, "/proc/self/fd/%d", fd), 0);
    return path;
}

uint32_t random_below(uint64_t *state, uint32_t limit)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*state >> 33) % limit;
}

int main()
{
    static const struct {
        const char *name;
        void (*add)(TCase *);
    } groups[] = {
        {"base", add_base_tests},         {"names", add_name_tests},
        {"diff", add_diff_tests},         {"targets", add_target_tests},
        {"text", add_text_tests},         {"logs", add_log_property_tests},
        {"lines", add_line_tests},        {"causes", add_cause_tests},
        {"property", add_property_tests}, {"allocation", add_allocation_tests},
        {"header", add_header_tests},
    };
    Suite *suite = suite_create("zti");
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        TCase *cases = tcase_create(groups[i].name);
        tcase_set_timeout(cases, 120);
        groups[i].add(cases);
        suite_add_tcase(suite, cases);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures != 0;
}
