#include "format/macho/dyld_info.h"

#include "base/budget.h"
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

/* A stream of opcodes, and the registers that they set as it runs. */
struct program {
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

static struct program program_of(struct macho_image *image, struct span code, zti_error *error)
{
    return (struct program){
        .image = image,
        .code = {code},
        .segment = SIZE_MAX,
        .budget = image->base.bytes.size / image->word,
        .error = error,
        .number = NOT_BOUND,
    };
}

static bool may_repeat(struct program *program, uint64_t count)
{
    return budget_take(&program->budget, count) ||
           damaged(program->error, "it has more fixups than words");
}

static inline bool check_place(const struct program *program)
{
    return segment_holds(program->image, program->segment, program->offset) ||
           damaged(program->error, "a fixup lies outside its segment");
}

static void advance(struct program *program, uint64_t distance)
{
    program->offset += distance;
    if (program->image->word == 4)
        program->offset &= UINT32_MAX;
}

static bool rebase(struct program *program, uint64_t count, uint64_t skip)
{
    struct macho_image *image = program->image;
    if (!may_repeat(program, count))
        return false;
    for (; count; count--, advance(program, image->word + skip)) {
        if (!check_place(program))
            return false;
        mark_fixup(image, image->segments.items[program->segment].offset + (size_t)program->offset);
    }
    return true;
}

static bool run_rebase_opcode(struct program *program, unsigned opcode, unsigned operand)
{
    struct cursor *code = &program->code;
    switch (opcode) {
    case REBASE_SET_TYPE_IMM:
        return true;
    case REBASE_SET_SEGMENT_AND_OFFSET_ULEB:
        program->segment = operand;
        program->offset = cursor_uleb(code);
        return true;
    case REBASE_ADD_ADDR_ULEB:
        advance(program, cursor_uleb(code));
        return true;
    case REBASE_ADD_ADDR_IMM_SCALED:
        advance(program, (uint64_t)operand * program->image->word);
        return true;
    case REBASE_DO_IMM_TIMES:
        return rebase(program, operand, 0);
    case REBASE_DO_ULEB_TIMES:
        return rebase(program, cursor_uleb(code), 0);
    case REBASE_DO_ADD_ADDR_ULEB:
        return rebase(program, 1, cursor_uleb(code));
    case REBASE_DO_ULEB_TIMES_SKIPPING_ULEB: {
        const uint64_t count = cursor_uleb(code);
        return rebase(program, count, cursor_uleb(code));
    }
    default:
        return unknown_opcode(program->error);
    }
}

static uint64_t current_place(const struct program *program)
{
    return program->image->base.regions.items[program->segment].place + program->offset;
}

static bool bind(struct program *program, uint64_t count, uint64_t skip)
{
    struct macho_image *image = program->image;
    if (!program->symbol.name || program->code.overrun)
        return damaged(program->error, "a bind has no symbol");
    if (!may_repeat(program, count) ||
        (program->number == NOT_BOUND &&
         !add_bound_symbol(image, program->symbol, &program->number, program->error)))
        return false;
    struct binding binding = {NO_PLACE, program->addend, program->number, BINDING_SYMBOL};
    if (program->threaded)
        return VEC_PUSH(&image->imports, binding) || no_memory(program->error);
    for (; count; count--, advance(program, image->word + skip)) {
        if (!check_place(program))
            return false;
        binding.place = current_place(program);
        if (!VEC_PUSH(&image->bindings, binding))
            return no_memory(program->error);
    }
    return true;
}

static bool run_threaded_opcode(struct program *program, unsigned operand)
{
    if (operand == THREADED_SET_TABLE_SIZE) {
        cursor_uleb(&program->code);
        program->threaded = true;
        return true;
    }
    if (operand != THREADED_APPLY || program->image->word != 8)
        return unknown_opcode(program->error);
    return may_repeat(program, 1) && check_place(program) &&
           (VEC_PUSH(&program->image->threads, current_place(program)) ||
            no_memory(program->error));
}

static bool set_ordinal(struct program *program, int64_t ordinal)
{
    program->symbol.ordinal = ordinal == (int16_t)ordinal ? (int)ordinal : INT16_MAX;
    /* The same name from another library is another import, unless it is special. */
    if (program->number != NOT_BOUND && !is_special_name(program->symbol.name))
        program->number = NOT_BOUND;
    return true;
}

static bool run_bind_opcode(struct program *program, unsigned opcode, unsigned operand)
{
    struct cursor *code = &program->code;
    switch (opcode) {
    case BIND_SET_DYLIB_ORDINAL_IMM:
        return set_ordinal(program, operand);
    case BIND_SET_DYLIB_ORDINAL_ULEB:
        return set_ordinal(program, (int64_t)cursor_uleb(code));
    case BIND_SET_DYLIB_SPECIAL_IMM:
        return set_ordinal(program, operand ? (int64_t)operand - 16 : ORDINAL_SELF);
    case BIND_SET_SYMBOL_TRAILING_FLAGS_IMM:
        program->symbol.name = cursor_string(code).data;
        program->symbol.weak_import = operand & BIND_WEAK_IMPORT;
        program->number = NOT_BOUND;
        return true;
    case BIND_SET_TYPE_IMM:
        return true;
    case BIND_SET_ADDEND_SLEB:
        program->addend = (int64_t)cursor_sleb(code);
        return true;
    case BIND_SET_SEGMENT_AND_OFFSET_ULEB:
        return run_rebase_opcode(program, REBASE_SET_SEGMENT_AND_OFFSET_ULEB, operand);
    case BIND_ADD_ADDR_ULEB:
        advance(program, cursor_uleb(code));
        return true;
    case BIND_DO:
        return bind(program, 1, 0);
    case BIND_DO_ADD_ADDR_ULEB:
        return bind(program, 1, cursor_uleb(code));
    case BIND_DO_ADD_ADDR_IMM_SCALED:
        return bind(program, 1, (uint64_t)operand * program->image->word);
    case BIND_DO_ULEB_TIMES_SKIPPING_ULEB: {
        const uint64_t count = cursor_uleb(code);
        return bind(program, count, cursor_uleb(code));
    }
    case BIND_THREADED:
        return run_threaded_opcode(program, operand);
    default:
        return unknown_opcode(program->error);
    }
}

static inline bool run(struct program *program, bool (*step)(struct program *, unsigned, unsigned))
{
    struct span *rest = &program->code.rest;
    while (rest->size && (unsigned char)rest->data[0] >> 4 != BIND_DONE) {
        const unsigned byte = (unsigned char)rest->data[0];
        *rest = (struct span){rest->data + 1, rest->size - 1};
        if (!step(program, byte >> 4, byte & 0xf))
            return false;
    }
    return !program->code.overrun ||
           damaged(program->error, "the loader's tables end within an opcode");
}

/* A place may be in every table. The loader applies the weak binds last, so they come last. */
bool read_bind_opcodes(struct macho_image *image, zti_error *error)
{
    struct program binds = program_of(image, image->binds, error);
    struct program weak_binds = program_of(image, image->weak_binds, error);
    binds.symbol.is_import = true;
    weak_binds.symbol.ordinal = ORDINAL_WEAK;
    return run(&binds, run_bind_opcode) && run(&weak_binds, run_bind_opcode);
}

bool mark_rebases(struct macho_image *image, zti_error *error)
{
    struct program program = program_of(image, image->rebases, error);
    return run(&program, run_rebase_opcode);
}
