#include "format/coff/thunks.h"

/* jmp *slot, which x86-64 counts from the next instruction. */
static uint64_t x86_slot(const struct coff_image *image, uint64_t place)
{
    enum { SIZE = 6 };
    const struct span code = image_bytes(&image->base, place, SIZE);
    if (code.size < SIZE || !span_starts(code, "\xff\x25"))
        return NO_PLACE;
    const uint32_t operand = load32(code.data + 2);
    return image->machine->processor == I386 ? operand
                                             : place + SIZE + (uint64_t)sign_extend(operand, 4);
}

/* adrp x16, page; ldr x16, [x16, offset]; br x16 */
static uint64_t arm64_slot(const struct coff_image *image, uint64_t place)
{
    enum { SIZE = 12, PAGE_BITS = 12 };
    const struct span code = image_bytes(&image->base, place, SIZE);
    if (code.size < SIZE)
        return NO_PLACE;
    const uint32_t adrp = load32(code.data);
    const uint32_t load = load32(code.data + 4);
    if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400210 ||
        load32(code.data + 8) != 0xd61f0200)
        return NO_PLACE;
    /* A signed count of pages: its 19 high bits, then its 2 low ones. */
    const int64_t pages = (sign_extend(adrp, 3) >> 5) * 4 + (adrp >> 29 & 3);
    return (((place >> PAGE_BITS) + (uint64_t)pages) << PAGE_BITS) +
           8 * (uint64_t)(load >> 10 & 0xfff);
}

uint64_t slot_behind_thunk(const struct coff_image *image, uint64_t place)
{
    return image->machine->processor == AARCH64 ? arm64_slot(image, place) : x86_slot(image, place);
}
