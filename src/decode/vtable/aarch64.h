/* The AArch64 instructions that make an address. */
#ifndef ZTI_DECODE_VTABLE_AARCH64_H
#define ZTI_DECODE_VTABLE_AARCH64_H

#include <stdint.h>

static inline bool is_adr_or_adrp(uint32_t instruction)
{
    return (instruction & 0x1f000000) == 0x10000000;
}

static inline bool is_adrp(uint32_t instruction)
{
    return (instruction & 0x9f000000) == 0x90000000;
}

/* What an adr or adrp at `place` yields. */
static inline uint64_t adr_result(uint32_t instruction, uint64_t place)
{
    const uint64_t bits = (instruction >> 5 & 0x7ffff) << 2 | (instruction >> 29 & 3);
    const uint64_t distance = (bits ^ 0x100000) - 0x100000;
    return is_adrp(instruction) ? (place & ~UINT64_C(0xfff)) + (distance << 12) : place + distance;
}

/* Of an add, or in words, of a load. */
static inline uint64_t immediate_of(uint32_t instruction)
{
    return instruction >> 10 & 0xfff;
}

#endif
