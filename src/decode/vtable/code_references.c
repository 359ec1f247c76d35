#include "decode/vtable/code_references.h"

#include "decode/vtable/aarch64.h"

/* Past this, reading the code would take several times as long as all the rest. */
enum { MOST_CODE = 16 << 20, OPERAND_SIZE = 4, REGISTER_COUNT = 32 };

bool can_search_code(const struct image *image)
{
    const enum processor processor = image->target.row->processor;
    return (processor == X86_64 || processor == AARCH64) && image->code.bytes.size &&
           image->code.bytes.size <= MOST_CODE;
}

static bool report(const struct code_search *search, uint64_t target)
{
    return target < search->low || target >= search->high || target % OPERAND_SIZE ||
           search->visit(search->context, target);
}

/* lea distance(%rip), %r64 */
static bool search_x86_distances(const struct region *code, const struct code_search *search)
{
    enum { LEA = 0x8d, SIZE = 2 + OPERAND_SIZE };
    const char *const start = code->bytes.data;
    const char *const end = start + code->bytes.size;
    for (const char *at = start + 1; (at = memchr(at, LEA, (size_t)(end - at))); at++) {
        if (end - at < SIZE || (at[1] & 0xc7) != 0x05 || (at[-1] & 0xfb) != 0x48)
            continue;
        const int64_t distance = sign_extend(load_uint(at + 2, OPERAND_SIZE, false), OPERAND_SIZE);
        if (!report(search, code->place + (uint64_t)(at + SIZE - start + distance)))
            return false;
    }
    return true;
}

/* mov $address, %r32, and address(,%index,8), in a program that is never moved. */
static bool search_x86_addresses(const struct region *code, const struct code_search *search)
{
    const char *const bytes = code->bytes.data;
    for (size_t at = 1; at + 1 + OPERAND_SIZE <= code->bytes.size; at++) {
        const bool is_move = (bytes[at] & 0xf8) == 0xb8;
        const bool is_indexed = (bytes[at] & 0xc7) == 0xc5 && (bytes[at - 1] & 0xc7) == 0x04;
        if ((is_move || is_indexed) &&
            !report(search, load_uint(bytes + at + 1, OPERAND_SIZE, false)))
            return false;
    }
    return true;
}

/* adr, or an add to a register that nothing seems to have changed since an adrp. */
static bool search_aarch64(const struct region *code, const struct code_search *search)
{
    uint64_t pages[REGISTER_COUNT] = {};
    for (size_t at = 0; at + OPERAND_SIZE <= code->bytes.size; at += OPERAND_SIZE) {
        const uint32_t instruction =
            (uint32_t)load_uint(code->bytes.data + at, OPERAND_SIZE, false);
        const uint64_t page = pages[instruction >> 5 & 31];
        uint64_t result = 0;
        if (is_adr_or_adrp(instruction))
            result = adr_result(instruction, code->place + at);
        else if (page && (instruction & 0xffc00000) == 0x91000000)
            result = page + immediate_of(instruction);
        pages[instruction & 31] = is_adrp(instruction) ? result : 0;
        if (!is_adrp(instruction) && !report(search, result))
            return false;
    }
    return true;
}

bool search_code(const struct image *image, const struct code_search *search)
{
    fetched(image->partial, image->code.bytes);
    if (image->target.row->processor == AARCH64)
        return search_aarch64(&image->code, search);
    /* Such a program has nothing at address zero. In any other, these are mere numbers. */
    const bool is_fixed = image->kind == ZTI_MODULE_PROGRAM && !image_region(image, 0);
    return search_x86_distances(&image->code, search) &&
           (!is_fixed || search_x86_addresses(&image->code, search));
}
