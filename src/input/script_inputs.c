#include "input/script_inputs.h"

#include "base/command.h"
#include "base/path.h"
#include "base/str.h"

bool script_inputs_open(struct script_inputs *inputs, struct arena *arena, const char *path,
                        struct span text, const struct search *link, zti_error *error)
{
    *inputs = (struct script_inputs){arena};
    const struct script *script = &inputs->script;
    string_vec *directories = &inputs->directories;
    const bool ok =
        script_read(arena, text, &inputs->script, error) &&
        COMMAND_ADD(directories, error, path_directory(arena, path),
                    path_directory(arena, path_real(arena, path))) &&
        command_add(directories, script->directories.items, script->directories.count, error) &&
        (!link || command_add(directories, link->first.items, link->first.count, error));
    inputs->search.first = strings_of(directories);
    inputs->search.sysroot = link ? link->sysroot : nullptr;
    return ok;
}

void script_inputs_close(struct script_inputs *inputs)
{
    search_free(&inputs->search);
    free(inputs->directories.items);
    script_free(&inputs->script);
}

void script_inputs_set_target(struct script_inputs *inputs, const zti_target *target)
{
    if (!target)
        return;
    inputs->target = *target;
    inputs->search.target = &inputs->target;
}

static const char *find_input(struct arena *arena, struct search *search, const char *name)
{
    if (starts_with(name, "-l"))
        return search_library(arena, search, name + strlen("-l"), false);
    name += name[0] == '=' ? 1 : starts_with(name, "$SYSROOT") ? strlen("$SYSROOT") : 0;
    if (name[0] != '/') {
        const char *found = search_file(arena, search, name, nullptr);
        return found || !is_regular_file(name) ? found : name;
    }
    const char *rooted = search_rooted(arena, search, name);
    return is_regular_file(rooted) ? rooted : is_regular_file(name) ? name : nullptr;
}

const char *script_inputs_find(struct script_inputs *inputs, size_t index, zti_error *error)
{
    const char *name = inputs->script.inputs.items[index];
    const char *found = find_input(inputs->arena, &inputs->search, name);
    if (!found)
        error_set(error, ZTI_BAD_INPUT, "a linker script that names '%.500s', which was not found",
                  name);
    return arena_ok(inputs->arena, error) ? found : nullptr;
}
