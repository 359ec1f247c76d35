/*
 * Windows' loader. Each import names its DLL, so nothing is interposed and there are no scopes.
 * Every module has its own type_info, which is why the runtimes compare their names as text there.
 */
#include "base/str.h"
#include "link/definitions.h"

#include <dirent.h>
#include <strings.h>

/* The usual ones of Windows' own. The compiler's are not, and must be shipped with the program. */
static const char system_dlls[] =
    "api-ms-* ext-ms-* ntdll kernel32 kernelbase msvcrt ucrtbase user32 gdi32 gdiplus advapi32 "
    "shell32 shlwapi shcore ole32 oleaut32 oleacc combase comctl32 comdlg32 rpcrt4 ws2_32 wsock32 "
    "mswsock iphlpapi dnsapi netapi32 mpr wininet winhttp urlmon wldap32 normaliz crypt32 bcrypt* "
    "ncrypt secur32 authz wintrust userenv version psapi dbghelp imagehlp pdh powrprof setupapi "
    "cfgmgr32 hid winusb wtsapi32 winmm avrt imm32 uxtheme dwmapi usp10 msimg32 propsys opengl32 "
    "glu32 d2d1 d3d9 d3d1[0-2] d3dcompiler_47 dxgi dxva2 dwrite dcomp ddraw dinput* dsound "
    "xinput* mf mfplat mfreadwrite avicap32 msacm32 msvfw32 odbc32 msi mscoree windowscodecs "
    "uiautomationcore winspool.drv ntoskrnl.exe hal winscard wevtapi wlanapi bluetoothapis "
    "bthprops.cpl cabinet credui cryptui cryptnet dbgeng dhcpcsvc* d3d8 d3d10_1 dxcore evr fltlib "
    "fwpuclnt httpapi icu icuin icuuc ktmw32 mapi32 mfplay mfcore mmdevapi mscms msdmo ntdsapi "
    "odbccp32 quartz qwave rasapi32 rstrtmgr sechost sensapi shfolder sspicli srvcli netutils tbs "
    "tdh virtdisk webauthn websocket wer winsta xaudio2_[89] xmllite";

static const char *canonical_name(struct arena *arena, const char *name)
{
    const size_t size = strlen(name) + 1;
    char *lower = arena_array(arena, size, 1);
    for (size_t i = 0; lower && i < size; i++)
        lower[i] = small_letter(name[i]);
    return lower ? lower : "";
}

static bool is_always_present(const char *name)
{
    /* Only a pattern can match a longer name, and it does so by the start. */
    char stem[64] = "";
    for (size_t i = 0; name[i] && i + 1 < sizeof stem; i++)
        stem[i] = small_letter(name[i]);
    if (ends_with(stem, ".dll"))
        stem[strlen(stem) - strlen(".dll")] = '\0';
    return matches_any(system_dlls, stem);
}

/* Windows has thousands of DLLs. The prefix is a habit of MinGW and its ports, not of those. */
static bool may_be_present(const char *name)
{
    return strncasecmp(name, "lib", strlen("lib")) != 0;
}

/* Windows ignores case, and the file system here may not. */
static const char *find_in_any_case(struct library_search *search, const char *directory,
                                    const char *name)
{
    const char *found = find_in(search, directory, name);
    DIR *listing =
        found || ++search->attempts > MOST_LOADER_ATTEMPTS ? nullptr : opendir(directory);
    if (!listing)
        return found;
    for (const struct dirent *entry; !found && (entry = readdir(listing));)
        if (strcasecmp(entry->d_name, name) == 0)
            found = find_in(search, directory, entry->d_name);
    closedir(listing);
    return found;
}

/* WINEPATH is in Windows' spelling, where drive Z: is the root. The colon parts that off. */
static const char *find_in_path(struct library_search *search, const char *list, const char *name)
{
    char *slashed = list ? arena_duplicate(search->arena, list, strlen(list) + 1, 1) : nullptr;
    for (char *at = slashed; at && (at = strchr(at, '\\'));)
        *at = '/';
    return find_in_list(search, slashed, ":;", find_in_any_case, name);
}

/*
 * Beside the program; then beside the DLL that asks, where hosts have plug-ins look; then among
 * Windows' own; then PATH.
 */
static const char *find(struct library_search *search, const struct loaded_module *requester,
                        const char *name)
{
    if (strchr(name, '/'))
        return nullptr;
    const struct module *const modules[] = {search->root, module_of(requester)};
    const char *found = nullptr;
    for (size_t i = 0; !found && i < COUNT_OF(modules); i++)
        if (modules[i])
            found = find_in_any_case(search, origin_of(search->arena, modules[i]), name);
    if (found || is_always_present(name))
        return found;
    found = find_in_path(search, search->library_path, name);
    return found ? found : find_in_path(search, getenv("WINEPATH"), name);
}

/* An installation keeps its DLLs in bin, beside the lib that has their import libraries. */
static const char *find_in_system(struct library_search *search,
                                  const struct loaded_module *requester, const char *name)
{
    static const char *const under_sysroot[] = {"/bin", "/mingw/bin"};
    const struct module *module = module_of(requester);
    struct arena *arena = search->arena;
    if (strchr(name, '/') || is_always_present(name))
        return nullptr;
    const char *found =
        module_is_linked(module)
            ? nullptr
            : find_in(search, arena_format(arena, "%s/../bin", origin_of(arena, module)), name);
    for (size_t i = 0; !found && search->files.sysroot && i < COUNT_OF(under_sysroot); i++)
        found =
            find_in_any_case(search, search_rooted(arena, &search->files, under_sysroot[i]), name);
    return found;
}

static const struct occurrence *bind(const struct link_map *map, const struct occurrence *reference)
{
    if (is_own(reference->record))
        return reference;
    const struct loaded_module *dll =
        dependency_named(reference->loaded, reference->record->library);
    /* An import library that stands in for the DLL is a file of many modules. */
    const struct occurrence *copy = dll ? definitions_of(map, reference->record->symbol) : nullptr;
    while (copy && !(copy->loaded->cached == dll->cached && (copy->record->traits & ZTI_EXPORTED)))
        copy = copy->next;
    return copy;
}

static const struct occurrence *identity(const struct link_map *map, const struct occurrence *copy)
{
    (void)map, (void)copy;
    return nullptr;
}

static const struct loader_cures cures = {
    .missing_library = "put the DLL beside the program, or name its folder in WINEPATH, or give "
                       "it to zti too",
    .export_from_library = "mark the class itself __declspec(dllexport) where the DLL is built, "
                           "and dllimport where it is used; exporting only its members leaves out "
                           "its vtable and type_info",
    .export_from_program = "move the class into a DLL, and mark it __declspec(dllexport) there",
    .share_runtime = "link every module to the runtime's DLL, without -static or -static-libstdc++",
    .share_type = "mark the class __declspec(dllexport) in one DLL, and dllimport in the others",
};

const struct loader windows_loader = {
    .name = "Windows",
    .systems = MINGW,
    .find = find,
    .find_in_system = find_in_system,
    .canonical_name = canonical_name,
    .is_always_present = is_always_present,
    .may_be_present = may_be_present,
    .bind = bind,
    .identity = identity,
    .allows_private_runtimes = true,
    .cures = &cures,
};
