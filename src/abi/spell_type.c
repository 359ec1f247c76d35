/* The spelling of any type: from the table where the target matters, else from the demangler. */
#include "abi/layout.h"
#include "abi/spell.h"
#include "base/str.h"

const char *spell_type(struct arena *arena, const zti_target *target, const char *name)
{
    const char *bare = name + (starts_with(name, INFO_PREFIX) ? strlen(INFO_PREFIX) : 0);
    struct buffer out = {};
    if (spell_fundamental(&out, target, bare))
        return arena_adopt(arena, buffer_finish(&out, nullptr));
    zti_error error;
    char *spelling = zti_demangle(name, ZTI_DEMANGLE_TYPE, &error);
    return spelling || error.status == ZTI_NO_MEMORY ? arena_adopt(arena, spelling)
                                                     : arena_copy(arena, name);
}
