#include "link/resolve.h"

#include "base/str.h"

bool world_index(struct world *world, zti_error *error)
{
    size_t total = 0;
    for (size_t i = 0; i < world->parties.count; i++)
        total += module_of(world->parties.items[i])->records.count;
    names_free(&world->symbols);
    world->definitions.count = 0;
    struct holding *holdings = arena_array(&world->arena, total, sizeof *holdings);
    if (!holdings || !names_reserve(&world->symbols, total) ||
        !VEC_RESERVE(&world->definitions, total))
        return no_memory(error);
    /* Backwards, so that each chain comes out in load order. */
    for (size_t i = world->parties.count; i-- > 0;) {
        const struct party *party = world->parties.items[i];
        const record_vec *records = &module_of(party)->records;
        for (size_t j = records->count; j-- > 0;) {
            if (!is_own(&records->items[j]))
                continue;
            const size_t number = names_add(&world->symbols, records->items[j].symbol);
            if (number == world->definitions.count)
                world->definitions.items[world->definitions.count++] = NULL;
            *holdings =
                (struct holding){&records->items[j], party, world->definitions.items[number]};
            world->definitions.items[number] = holdings++;
        }
    }
    return true;
}

bool world_deepen(struct world *world, zti_error *error)
{
    for (size_t i = 0; i < world->parties.count; i++)
        if (!volume_deepen(world->parties.items[i]->volume, error))
            return false;
    return world_index(world, error);
}

const struct holding *definitions_of(const struct world *world, const char *symbol)
{
    const size_t number = names_find(&world->symbols, symbol);
    return number == NOT_FOUND ? NULL : world->definitions.items[number];
}

/* Where `party` comes in the lookup order of `user`, past the global scope; SIZE_MAX if nowhere. */
static size_t rank_of(const struct world *world, const struct party *party,
                      const struct party *user)
{
    if (party->scope == GLOBAL_SCOPE)
        return 0;
    const party_vec *scope =
        user->scope == GLOBAL_SCOPE ? NULL : &world->plugin_scopes.items[user->scope - 1];
    for (size_t i = 0; scope && i < scope->count; i++)
        if (scope->items[i] == party)
            return i + 1;
    return SIZE_MAX;
}

bool is_visible_to(const struct world *world, const struct holding *definition,
                   const struct holding *need)
{
    const unsigned traits = definition->record->traits;
    if (rank_of(world, definition->party, need->party) == SIZE_MAX)
        return false;
    if (module_is_linked(module_of(need->party)))
        return traits & ZTI_EXPORTED;
    /* A linker does not look in the dependencies of its inputs. */
    if (definition->party->role == ROLE_DEPENDENCY)
        return false;
    if ((need->record->traits & ZTI_RESTRICTED) &&
        module_of(definition->party)->info.kind != ZTI_MODULE_OBJECT)
        return false;
    return traits & (module_of(definition->party)->info.kind == ZTI_MODULE_OBJECT ? ZTI_GLOBAL
                                                                                  : ZTI_EXPORTED);
}

static bool versions_agree(const struct world *world, const struct holding *definition,
                           const struct holding *need)
{
    const zti_typeinfo *offered = definition->record;
    const char *wanted = need->record->version;
    if (wanted && offered->version)
        return equal(offered->version, wanted);
    /* An unversioned symbol will do, but the loader first checks that the version exists. */
    if (wanted)
        return !module_of(definition->party)->versions.count || names_has(&world->versions, wanted);
    return !(offered->traits & ZTI_OLD_VERSION) || module_is_linked(module_of(need->party));
}

static const struct holding *lookup(const struct world *world, const struct holding *need,
                                    bool by_name)
{
    const struct holding *best = NULL;
    size_t best_rank = SIZE_MAX;
    for (const struct holding *each = definitions_of(world, need->record->symbol);
         each && best_rank; each = each->next) {
        const size_t rank = rank_of(world, each->party, need->party);
        const bool offers_name = by_name && (each->record->traits & ZTI_NAME_INTERPOSABLE);
        if (rank < best_rank && (offers_name || is_visible_to(world, each, need)) &&
            versions_agree(world, each, need)) {
            best = each;
            best_rank = rank;
        }
    }
    return best;
}

const struct holding *resolve(const struct world *world, const struct holding *need)
{
    return lookup(world, need, false);
}

bool binds_locally(const struct holding *definition)
{
    const unsigned traits = definition->record->traits;
    return !(traits & ZTI_EXPORTED) || !(traits & (ZTI_INTERPOSABLE | ZTI_NAME_INTERPOSABLE)) ||
           module_of(definition->party)->info.kind == ZTI_MODULE_PROGRAM;
}

const struct holding *identity_of(const struct world *world, const struct holding *definition)
{
    const struct holding *object =
        binds_locally(definition) ? NULL : lookup(world, definition, false);
    object = object ? object : definition;
    const struct holding *name =
        object->record->traits & ZTI_NAME_INTERPOSABLE ? lookup(world, object, true) : NULL;
    return name ? name : object;
}

/* A log is the linker's word, which outranks a runtime that zti only guessed at. */
static bool is_met(const struct world *world, const struct holding *need)
{
    const struct holding *definition = resolve(world, need);
    if (!definition || module_of(need->party)->info.kind != ZTI_MODULE_LOG)
        return definition != NULL;
    const zti_link *link = world->shelf->link;
    const bool is_guess =
        definition->party->role == ROLE_RUNTIME && !link->cxx && !link->runtimes.count;
    return !is_guess && !module_of(need->party)->log.lacks_runtime;
}

static bool add_unmet(const struct world *world, const struct party *party, struct names *seen,
                      holding_vec *unmet)
{
    const record_vec *records = &module_of(party)->records;
    for (size_t i = 0; party->role != ROLE_RUNTIME && i < records->count; i++) {
        const struct holding need = {&records->items[i], party, NULL};
        const char *key = need.record->symbol[0] ? need.record->symbol : need.record->name;
        if (is_need(need.record) && !is_met(world, &need) && !names_has(seen, key) &&
            (names_add(seen, key) == NOT_FOUND || !VEC_PUSH(unmet, need)))
            return false;
    }
    return true;
}

/* These tell the least about a need, so they come last and do not hide a party that tells more. */
static bool is_hearsay(const struct party *party)
{
    return party->left_out || module_of(party)->info.kind == ZTI_MODULE_LOG;
}

bool find_unmet_needs(const struct world *world, holding_vec *unmet, zti_error *error)
{
    const party_vec *parties = &world->parties;
    struct names seen = {0};
    bool ok = true;
    unmet->count = 0;
    for (size_t i = 0; ok && i < parties->count; i++)
        ok = is_hearsay(parties->items[i]) || add_unmet(world, parties->items[i], &seen, unmet);
    for (size_t i = 0; ok && i < parties->count; i++)
        ok = !is_hearsay(parties->items[i]) || add_unmet(world, parties->items[i], &seen, unmet);
    names_free(&seen);
    return ok || no_memory(error);
}
