/* Android's loader, from API level 23 on. These rules were read in its source, and never run. */
#include "base/str.h"
#include "link/loaders/run_path.h"
#include "link/loaders/system_v.h"

enum { OLDEST_API = 21, NEWEST_API = 40 };

static const char *find(struct library_search *search, const struct loaded_module *requester,
                        const char *name)
{
    const struct module *module = module_of(requester);
    if (strchr(name, '/'))
        return find_by_path(search, module, name);
    const char *found = find_in_library_path(search, module, name);
    found = found ? found : find_in_run_path(search, module, module->linkage.runpath, name);
    /* An app has no program. Its libraries are all in one folder, which its class loader searches.
     */
    return found || search_program(search) ? found : find_beside(search, module, name);
}

/* Those of a device, then those of the NDK's sysroot. */
static void list_system_directories(struct library_search *search, const struct module *module)
{
    static const char *const partitions[] = {"/system", "/system_ext", "/odm", "/vendor",
                                             "/product"};
    struct arena *arena = search->arena;
    const char *lib = module->info.address_digits == 16 ? "lib64" : "lib";
    add_system_directory(search, arena_format(arena, "/apex/com.android.runtime/%s/bionic", lib));
    for (size_t i = 0; i < COUNT_OF(partitions); i++)
        add_system_directory(search, arena_format(arena, "%s/%s", partitions[i], lib));
    const char *ndk =
        module->target.row->processor == ARM
            ? "/usr/lib/arm-linux-androideabi"
            : arena_format(arena, "/usr/lib/%s-linux-android", processor_word(arena, module));
    add_system_directory(search, ndk);
    for (int api = NEWEST_API; api >= OLDEST_API; api--)
        add_system_directory(search, arena_format(arena, "%s/%d", ndk, api));
}

static const char *find_in_system(struct library_search *search,
                                  const struct loaded_module *requester, const char *name)
{
    if (!search->system_directories.count)
        list_system_directories(search, module_of(requester));
    return strchr(name, '/') ? nullptr : find_in_system_directories(search, name);
}

/* The NDK's stable libraries. None of them exports a type_info. */
static bool is_always_present(const char *name)
{
    return matches_any("libc.so libm.so libdl.so libz.so liblog.so libstdc++.so libandroid.so "
                       "libEGL.so libGLES*.so libvulkan.so libOpenSLES.so libOpenMAXAL.so "
                       "libaaudio.so libamidi.so libbinder_ndk.so libcamera2ndk.so libicu.so "
                       "libjnigraphics.so libmediandk.so libnativehelper.so libnativewindow.so "
                       "libneuralnetworks.so libsync.so",
                       name);
}

/* RTLD_GLOBAL is for dlsym alone, and not even the program's own libraries are global. */
static bool is_global(const struct loaded_module *loaded, enum opening)
{
    return loaded->role == ROLE_PRELOAD || module_of(loaded)->info.kind == ZTI_MODULE_PROGRAM ||
           module_of(loaded)->linkage.always_global;
}

/* A version that the library does not define at all is taken for none. */
static bool accepts(const struct occurrence *definition, const struct occurrence *reference)
{
    const char *wanted = reference->record->version;
    if (!wanted)
        return is_default_export(definition, reference);
    const char *expected = defines_version(definition->loaded, wanted) ? wanted : nullptr;
    return (definition->record->traits & ZTI_EXPORTED) &&
           same(definition->record->version, expected);
}

static const struct occurrence *bind(const struct link_map *map, const struct occurrence *reference)
{
    return system_v_bind(map, reference, accepts);
}

static const struct loader_cures cures = {
    .missing_library = "put it in the app's folder of libraries, or give the NDK's sysroot or a "
                       "device's files as --sysroot",
    .export_from_library = EXPORT_THE_TYPE,
    .export_from_program = EXPORT_FROM_PROGRAM,
    .share_runtime = "link every library against libc++_shared.so (ANDROID_STL=c++_shared), and "
                     "put that in the app",
    .share_type = KEY_FUNCTION_IN_ONE_LIBRARY "; for any other type, link a library that takes its "
                                              "typeid with -Wl,-z,global, and load that first",
};

const struct loader bionic_loader = {
    .name = "bionic",
    .systems = ANDROID,
    .find = find,
    .find_in_system = find_in_system,
    .is_always_present = is_always_present,
    .is_global = is_global,
    .bind = bind,
    .identity = system_v_identity,
    .binds_names = true,
    .explain_split = system_v_explain_split,
    .cures = &cures,
};
