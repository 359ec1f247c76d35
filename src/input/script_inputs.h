/* Finding the files that a linker script names, where a linker would. */
#ifndef ZTI_INPUT_SCRIPT_INPUTS_H
#define ZTI_INPUT_SCRIPT_INPUTS_H

#include "input/search.h"
#include "text/script.h"

struct script_inputs {
    struct arena *arena;
    struct script script;
    string_vec directories;
    struct search search;
    zti_target target;
};

/* `text` is the script at `path`, and `link` may be NULL. Close `inputs` either way. */
bool script_inputs_open(struct script_inputs *inputs, struct arena *arena, const char *path,
                        struct span text, const struct search *link, zti_error *error);
void script_inputs_close(struct script_inputs *inputs);

/* From now on, files for other machines are passed over. NULL changes nothing. */
void script_inputs_set_target(struct script_inputs *inputs, const zti_target *target);

/* The path of one of `script.inputs`, or NULL. */
const char *script_inputs_find(struct script_inputs *inputs, size_t index, zti_error *error);

#endif
