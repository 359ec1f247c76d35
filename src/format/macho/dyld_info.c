#include "format/macho/dyld_info.h"

#include "format/macho/fixups.h"

/* An opcode is the upper half of a byte, whose lower half is an operand. */
enum rebase_opcode {
    REBASE_DONE,
    REBASE_SET_TYPE_IMM,
    REBASE_SET_SEGMENT_AND_OFFSET_ULEB,
    REBASE_ADD_ADDR_ULEB,
    REBASE_ADD_ADDR_IMM_SCALED,
    REBASE_DO_IMM_TIMES,
    REBASE_DO_ULEB_TIMES,
    REBASE_DO_ADD_ADDR_ULEB,
    REBASE_DO_ULEB_TIMES_SKIPPING_ULEB,
};

enum bind_opcode {
    BIND_DONE,
    BIND_SET_DYLIB_ORDINAL_IMM,
    BIND_SET_DYLIB_ORDINAL_ULEB,
    BIND_SET_DYLIB_SPECIAL_IMM,
    BIND_SET_SYMBOL_TRAILING_FLAGS_IMM,
    BIND_SET_TYPE_IMM,
    BIND_SET_ADDEND_SLEB,
    BIND_SET_SEGMENT_AND_OFFSET_ULEB,
    BIND_ADD_ADDR_ULEB,
    BIND_DO,
    BIND_DO_ADD_ADDR_ULEB,
    BIND_DO_ADD_ADDR_IMM_SCALED,
    BIND_DO_ULEB_TIMES_SKIPPING_ULEB,
    BIND_THREADED,
};

enum { BIND_WEAK_IMPORT = 1, THREADED_SET_TABLE_SIZE = 0, THREADED_APPLY = 1 };

#define unknown_opcode(error) damaged(error, "the loader's tables have an unknown opcode")

struct machine {
    struct macho_image *image;
    struct cursor code;
    size_t segment;
    uint64_t offset;
    uint64_t budget; /* of fixups, since a few bytes can ask for any number */
    zti_error *error;
    /* For binding. */
    struct bound_symbol symbol;
    uint32_t number; /* of the symbol, or NOT_BOUND until it is used */
    int64_t addend;
    bool threaded; /* binding only fills a table, which chains then refer to */
};

static struct machine machine_for(struct macho_image *image, struct span code, zti_error *error)
{
    return (struct machine){image,          {code},
                            SIZE_MAX,       .budget = image->base.bytes.size / image->word,
                            .error = error, .number = NOT_BOUND};
}

static bool may_repeat(struct machine *machine, uint64_t count)
{
    if (count > machine->budget)
        return damaged(machine->error, "it has more fixups than words");
    machine->budget -= count;
    return true;
}

static inline bool check_place(const struct machine *machine)
{
    return segment_holds(machine->image, machine->segment, machine->offset) ||
           damaged(machine->error, "a fixup lies outside its segment");
}

static void advance(struct machine *machine, uint64_t distance)
{
    machine->offset += distance;
    if (machine->image->word == 4)
        machine->offset &= UINT32_MAX;
}

static bool rebase(struct machine *machine, uint64_t count, uint64_t skip)
{
    struct macho_image *image = machine->image;
    if (!may_repeat(machine, count))
        return false;
    for (; count; count--, advance(machine, image->word + skip)) {
        if (!check_place(machine))
            return false;
        mark_fixup(image, image->segments.items[machine->segment].offset + (size_t)machine->offset);
    }
    return true;
}

static bool run_rebase_opcode(struct machine *machine, unsigned opcode, unsigned operand)
{
    struct cursor *code = &machine->code;
    switch (opcode) {
    case REBASE_SET_TYPE_IMM:
        return true;
    case REBASE_SET_SEGMENT_AND_OFFSET_ULEB:
        machine->segment = operand;
        machine->offset = cursor_uleb(code);
        return true;
    case REBASE_ADD_ADDR_ULEB:
        advance(machine, cursor_uleb(code));
        return true;
    case REBASE_ADD_ADDR_IMM_SCALED:
        advance(machine, (uint64_t)operand * machine->image->word);
        return true;
    case REBASE_DO_IMM_TIMES:
        return rebase(machine, operand, 0);
    case REBASE_DO_ULEB_TIMES:
        return rebase(machine, cursor_uleb(code), 0);
    case REBASE_DO_ADD_ADDR_ULEB:
        return rebase(machine, 1, cursor_uleb(code));
    case REBASE_DO_ULEB_TIMES_SKIPPING_ULEB: {
        const uint64_t count = cursor_uleb(code);
        return rebase(machine, count, cursor_uleb(code));
    }
    default:
        return unknown_opcode(machine->error);
    }
}

static uint64_t current_place(const struct machine *machine)
{
    return machine->image->base.regions.items[machine->segment].place + machine->offset;
}

static bool bind(struct machine *machine, uint64_t count, uint64_t skip)
{
    struct macho_image *image = machine->image;
    if (!machine->symbol.name || machine->code.overrun)
        return damaged(machine->error, "a bind has no symbol");
    if (!may_repeat(machine, count) ||
        (machine->number == NOT_BOUND &&
         !add_bound_symbol(image, machine->symbol, &machine->number, machine->error)))
        return false;
    struct binding binding = {NO_PLACE, machine->addend, machine->number, BINDING_SYMBOL};
    if (machine->threaded)
        return VEC_PUSH(&image->imports, binding) || no_memory(machine->error);
    for (; count; count--, advance(machine, image->word + skip)) {
        if (!check_place(machine))
            return false;
        binding.place = current_place(machine);
        if (!VEC_PUSH(&image->bindings, binding))
            return no_memory(machine->error);
    }
    return true;
}

static bool run_threaded_opcode(struct machine *machine, unsigned operand)
{
    if (operand == THREADED_SET_TABLE_SIZE) {
        cursor_uleb(&machine->code);
        machine->threaded = true;
        return true;
    }
    if (operand != THREADED_APPLY || machine->image->word != 8)
        return unknown_opcode(machine->error);
    return may_repeat(machine, 1) && check_place(machine) &&
           (VEC_PUSH(&machine->image->threads, current_place(machine)) ||
            no_memory(machine->error));
}

static bool set_ordinal(struct machine *machine, int64_t ordinal)
{
    machine->symbol.ordinal = ordinal == (int16_t)ordinal ? (int)ordinal : INT16_MAX;
    /* The same name from another library is another import, unless it is special. */
    if (machine->number != NOT_BOUND && !is_special_name(machine->symbol.name))
        machine->number = NOT_BOUND;
    return true;
}

static bool run_bind_opcode(struct machine *machine, unsigned opcode, unsigned operand)
{
    struct cursor *code = &machine->code;
    switch (opcode) {
    case BIND_SET_DYLIB_ORDINAL_IMM:
        return set_ordinal(machine, operand);
    case BIND_SET_DYLIB_ORDINAL_ULEB:
        return set_ordinal(machine, (int64_t)cursor_uleb(code));
    case BIND_SET_DYLIB_SPECIAL_IMM:
        return set_ordinal(machine, operand ? (int64_t)operand - 16 : ORDINAL_SELF);
    case BIND_SET_SYMBOL_TRAILING_FLAGS_IMM:
        machine->symbol.name = cursor_string(code).data;
        machine->symbol.weak_import = operand & BIND_WEAK_IMPORT;
        machine->number = NOT_BOUND;
        return true;
    case BIND_SET_TYPE_IMM:
        return true;
    case BIND_SET_ADDEND_SLEB:
        machine->addend = (int64_t)cursor_sleb(code);
        return true;
    case BIND_SET_SEGMENT_AND_OFFSET_ULEB:
        return run_rebase_opcode(machine, REBASE_SET_SEGMENT_AND_OFFSET_ULEB, operand);
    case BIND_ADD_ADDR_ULEB:
        advance(machine, cursor_uleb(code));
        return true;
    case BIND_DO:
        return bind(machine, 1, 0);
    case BIND_DO_ADD_ADDR_ULEB:
        return bind(machine, 1, cursor_uleb(code));
    case BIND_DO_ADD_ADDR_IMM_SCALED:
        return bind(machine, 1, (uint64_t)operand * machine->image->word);
    case BIND_DO_ULEB_TIMES_SKIPPING_ULEB: {
        const uint64_t count = cursor_uleb(code);
        return bind(machine, count, cursor_uleb(code));
    }
    case BIND_THREADED:
        return run_threaded_opcode(machine, operand);
    default:
        return unknown_opcode(machine->error);
    }
}

static inline bool run(struct machine *machine, bool (*step)(struct machine *, unsigned, unsigned))
{
    struct span *rest = &machine->code.rest;
    while (rest->size && (unsigned char)rest->data[0] >> 4 != BIND_DONE) {
        const unsigned byte = (unsigned char)rest->data[0];
        *rest = (struct span){rest->data + 1, rest->size - 1};
        if (!step(machine, byte >> 4, byte & 0xf))
            return false;
    }
    return !machine->code.overrun ||
           damaged(machine->error, "the loader's tables end within an opcode");
}

/* A place may be in every table. The loader applies the weak binds last, so they come last. */
bool read_bind_opcodes(struct macho_image *image, zti_error *error)
{
    struct machine binds = machine_for(image, image->binds, error);
    struct machine weak_binds = machine_for(image, image->weak_binds, error);
    binds.symbol.is_import = true;
    weak_binds.symbol.ordinal = ORDINAL_WEAK;
    return run(&binds, run_bind_opcode) && run(&weak_binds, run_bind_opcode);
}

bool mark_rebases(struct macho_image *image, zti_error *error)
{
    struct machine machine = machine_for(image, image->rebases, error);
    return run(&machine, run_rebase_opcode);
}
