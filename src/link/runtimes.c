#include "link/runtimes.h"

#include "base/str.h"

static const struct {
    struct runtime_family family;
    const char *marker; /* a type_info that only this runtime has */
    const char *files;
} families[] = {
    {{"libc++abi", true}, "_ZTIN10__cxxabiv116__shim_type_infoE", "libc++*"},
    {{"libstdc++", false}, "_ZTIN10__cxxabiv115__forced_unwindE", "libstdc++* libsupc++*"},
    {{"libcxxrt", true}, "", "libcxxrt*"},
};

static bool defines(const struct world *world, const struct volume *volume, const char *symbol)
{
    for (const struct holding *each = definitions_of(world, symbol); each; each = each->next)
        if (each->party->volume == volume)
            return true;
    return false;
}

const struct runtime_family *runtime_family_of(const struct world *world, const struct party *party)
{
    static const struct runtime_family unknown = {"a C++ runtime", false};
    const struct module *module = module_of(party);
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (defines(world, party->volume, families[i].marker))
            return &families[i].family;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (matches_any(families[i].files, module_soname(module)))
            return &families[i].family;
    return &unknown;
}

const struct runtime_family *address_comparing_runtime(const struct world *world)
{
    for (size_t i = 0; i < world->parties.count; i++) {
        const struct party *party = world->parties.items[i];
        const bool is_runtime = module_of(party)->holds_runtime ||
                                (party->role == ROLE_RUNTIME && !module_is_elf(module_of(party)));
        if (is_runtime && runtime_family_of(world, party)->compares_addresses)
            return runtime_family_of(world, party);
    }
    return NULL;
}
