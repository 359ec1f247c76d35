#include "abi/spell.h"

#include "base/str.h"

const char *spell_row(const zti_target *target, const struct type_row *type)
{
    if (!target)
        return type->spelling;
    if (equal(type->code, target->long_double.code))
        return "long double";
    if (equal(type->code, "e"))
        return target->row->long_double.format == X87 ? "__float80" : "64-bit long double";
    return equal(type->code, "g") && target_is_powerpc(target) ? "__ibm128" : type->spelling;
}

static void spell_code(struct buffer *out, const zti_target *target, const char *code)
{
    const char *domain = code[0] == 'C' ? " _Complex" : code[0] == 'G' ? " _Imaginary" : "";
    code += domain[0] != '\0';
    const struct type_row *type = type_row_by_code(code);
    const int digits = (int)strlen(code) - (int)strlen("DB_");
    if (type)
        buffer_add_text(out, spell_row(target, type));
    else if (code[0] == 'u')
        buffer_add_text(out, code + 1 + strspn(code + 1, "0123456789"));
    else if (code[1] == 'F')
        buffer_format(out, "_Float%.*s", digits, code + 2);
    else
        buffer_format(out, "%s_BitInt(%.*s)", code[1] == 'U' ? "unsigned " : "", digits, code + 2);
    buffer_add_text(out, domain);
}

bool spell_fundamental(struct buffer *out, const zti_target *target, const char *name)
{
    size_t prefix = strspn(name, "PrVK");
    if (!is_type_code(name + prefix))
        return false;
    spell_code(out, target, name + prefix);
    while (prefix--) {
        const char c = name[prefix];
        buffer_add_text(out, c == 'P'   ? "*"
                             : c == 'K' ? " const"
                             : c == 'V' ? " volatile"
                                        : " restrict");
    }
    return true;
}
