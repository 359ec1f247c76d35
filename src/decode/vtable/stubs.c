#include "decode/vtable/stubs.h"

#include "decode/vtable/aarch64.h"

enum { LONGEST_STUB = 16, INSTRUCTION_SIZE = 4 };

/* The code of all these processors is little-endian. */
static uint32_t next_instruction(struct cursor *code)
{
    return (uint32_t)cursor_uint(code, INSTRUCTION_SIZE);
}

/* [endbr] [mold's mov $index, %r11d] [bnd] jmp *pointer */
static uint64_t x86_pointer(struct span code, uint64_t place, bool is_64_bit)
{
    enum { MOVE_SIZE = 6, JUMP_SIZE = 6 };
    size_t at = span_starts(code, "\xf3\x0f\x1e") ? INSTRUCTION_SIZE : 0;
    at += span_starts(span_from(code, at), "\x41\xbb") ? MOVE_SIZE : 0;
    at += span_starts(span_from(code, at), "\xf2");
    if (!span_holds(code, at, JUMP_SIZE) || !span_starts(span_from(code, at), "\xff\x25"))
        return NO_PLACE;
    const uint64_t operand = load_uint(code.data + at + 2, 4, false);
    return is_64_bit ? place + at + JUMP_SIZE + (uint64_t)sign_extend(operand, 4) : operand;
}

/* [bti c] adrp x16, page; ldr xN, [x16, offset] */
static uint64_t aarch64_pointer(struct cursor code, uint64_t place)
{
    uint32_t page = next_instruction(&code);
    if (page == 0xd503245f) {
        page = next_instruction(&code);
        place += INSTRUCTION_SIZE;
    }
    const uint32_t load = next_instruction(&code);
    return is_adrp(page) && (load & 0xffc003e0) == 0xf9400200
               ? adr_result(page, place) + 8 * immediate_of(load)
               : NO_PLACE;
}

/* add ip, pc, #a; add ip, ip, #b, once or twice; ldr pc, [ip, #c]! */
static uint64_t arm_pointer(struct cursor code, uint64_t place)
{
    uint32_t sum = (uint32_t)place + 2 * INSTRUCTION_SIZE;
    uint32_t instruction = next_instruction(&code);
    for (uint32_t add = 0xe28fc000; (instruction & ~0xfffU) == add; add = 0xe28cc000) {
        const unsigned rotation = (instruction >> 8 & 15) * 2;
        sum += (instruction & 0xff) >> rotation | (instruction & 0xff) << (32 - rotation) % 32;
        instruction = next_instruction(&code);
    }
    return (instruction & ~0xfffU) == 0xe5bcf000 ? sum + (instruction & 0xfff) : NO_PLACE;
}

/* auipc t3, upper; l[wd] t3, lower(t3) */
static uint64_t riscv_pointer(struct cursor code, uint64_t place)
{
    const uint32_t upper = next_instruction(&code);
    const uint32_t load = next_instruction(&code);
    if ((upper & 0xfff) != 0xe17 || (load & 0xfefff) != 0xe2e03)
        return NO_PLACE;
    return place + (uint64_t)(sign_extend(upper & ~0xfffU, 4) + (sign_extend(load, 4) >> 20));
}

uint64_t pointer_of_stub(const struct image *image, uint64_t place)
{
    const struct cursor code = {image_bytes(image, place, LONGEST_STUB)};
    switch (image->target.row->processor) {
    case X86_64:
    case I386:
        return x86_pointer(code.rest, place, image->target.row->processor == X86_64);
    case AARCH64:
        return aarch64_pointer(code, place);
    case ARM:
        return arm_pointer(code, place);
    case RISCV:
        return riscv_pointer(code, place);
    case SPARC:
        return place; /* the loader rewrites the stub itself */
    case HPPA:
        /* This bit says that the slot leads to a descriptor, which begins with the address. */
        return place & 2 ? place & ~UINT64_C(3) : NO_PLACE;
    default:
        return NO_PLACE;
    }
}
