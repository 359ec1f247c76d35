#include "format/macho/macho_format.h"

#include "abi/apple.h"
#include "format/macho/open.h"
#include "format/macho/pointers.h"
#include "format/macho/sections.h"
#include "format/macho/symbols.h"
#include "format/macho/write_object.h"
#include "format/write_archive.h"

static bool recognise(struct span start)
{
    return span_starts(start, "\xcf\xfa\xed\xfe") || span_starts(start, "\xce\xfa\xed\xfe");
}

static const struct apple_arch *arch_in_header(struct span start)
{
    return start.size < 12 ? nullptr
                           : apple_arch_by_number(load32(start.data + 4), load32(start.data + 8));
}

static const char *arch_of(struct span start)
{
    return arch_in_header(start) ? arch_in_header(start)->name : nullptr;
}

static bool is_foreign(struct span start, const zti_target *target)
{
    const struct apple_arch *arch = arch_in_header(start);
    zti_target own;
    return !arch || !apple_target(&own, arch, NO_PLATFORM, 0) || !targets_compatible(&own, target);
}

static const char *symbol_prefix(const zti_target *)
{
    return "_";
}

const struct format macho_format = {
    .name = "Mach-O",
    .recognise = recognise,
    .is_foreign = is_foreign,
    .arch_of = arch_of,
    .state_size = sizeof(struct macho_image),
    .open = macho_open,
    .close = macho_close,
    .walk_symbols = macho_walk_symbols,
    .bound_name = macho_bound_name,
    .letter_at = macho_letter_at,
    .load_pointers = macho_load_pointers,
    .pointer_at = macho_pointer_at,
    .search_pointers = macho_search_pointers,
    .section_at = macho_section_at,
    .symbol_prefix = symbol_prefix,
    .write = macho_write_object,
    .write_archive = archive_write_bsd,
};
