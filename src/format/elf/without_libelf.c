/* Takes the place of this folder in a build without libelf, so that ELF is still refused by name.
 */
#include "format/elf/elf_format.h"

static bool recognise(struct span start)
{
    return span_starts(start, "\177ELF");
}

static bool is_foreign(struct span, const zti_target *)
{
    return false;
}

static bool refuse(struct image *base, const struct image_input *input, zti_error *error)
{
    (void)base, (void)input;
    return bad_input(error,
                     "an ELF file, and this zti was built without libelf; give it the output "
                     "of nm, or use a zti that was built on Linux");
}

const struct format elf_format = {"ELF", .recognise = recognise, .is_foreign = is_foreign,
                                  .state_size = sizeof(struct image), .open = refuse};
