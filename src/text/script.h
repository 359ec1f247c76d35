/* The linker scripts that stand in for a library, such as INPUT(libc++.so.1 -lc++abi). */
#ifndef ZTI_TEXT_SCRIPT_H
#define ZTI_TEXT_SCRIPT_H

#include "text/text.h"

struct script {
    string_vec inputs; /* paths and -lNAME, in order */
    string_vec directories;
};

bool is_script(struct span text);
bool script_read(struct arena *arena, struct span text, struct script *script, zti_error *error);
void script_free(struct script *script);

#endif
