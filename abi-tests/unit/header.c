/* Programs allocate these structs, or step through arrays of them, so the soname fixes their sizes.
 */
#include "suites.h"

#define SIZE(type, bytes) {#type, sizeof(type), bytes}

static const struct {
    const char *name;
    size_t size, size_on_lp64;
} structs[] = {
    SIZE(zti_base, 40),
    SIZE(zti_change, 128),
    SIZE(zti_diff_options, 72),
    SIZE(zti_emit_options, 72),
    SIZE(zti_error, 4100),
    SIZE(zti_finding, 136),
    SIZE(zti_fix_options, 400),
    SIZE(zti_launch_options, 128),
    SIZE(zti_link, 224),
    SIZE(zti_policy, 56),
    SIZE(zti_selection, 16),
    SIZE(zti_target_facts, 216),
    SIZE(zti_target_options, 104),
    SIZE(zti_type, 104),
    SIZE(zti_typeinfo, 128),
    SIZE(zti_verify_options, 264),
};

START_TEST(keeps_its_size)
{
    ck_assert_msg(structs[_i].size == structs[_i].size_on_lp64,
                  "%s has %zu bytes; take a new field's room from ZTI_RESERVED", structs[_i].name,
                  structs[_i].size);
}
END_TEST

void add_header_tests(TCase *cases)
{
    if (sizeof(void *) == 8)
        ADD_ROWS(cases, keeps_its_size, structs);
}
