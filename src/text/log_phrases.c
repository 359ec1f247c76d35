#include "text/log_phrases.h"

#include "base/error.h"
#include "base/str.h"
#include "text/wrapped.h"

/* The translations are those of GNU ld and gold. Of two that start alike, the longer is first. */
static const struct phrase phrases[] = {
    {"warning :", WARNING},
    {"wARNING :", WARNING},
    {"advarsel :", WARNING},
    {"attention :", WARNING},
    {"attenzione :", WARNING},
    {"avertisment :", WARNING},
    {"avertissement :", WARNING},
    {"avisando :", WARNING},
    {"aviso :", WARNING},
    {"cảnh báo :", WARNING},
    {"peringatan :", WARNING},
    {"rabhadh :", WARNING},
    {"uyarı :", WARNING},
    {"varning :", WARNING},
    {"varoitus :", WARNING},
    {"warnung :", WARNING},
    {"попередження :", WARNING},
    {"предупреждение :", WARNING},
    {"упозорење :", WARNING},
    {"警告 :", WARNING},
    {"note :", NOTE},
    {"nOTE :", NOTE},
    {"ЗАМЕЧАНИЕ :", NOTE},
    {"ЗАУВАЖЕННЯ :", NOTE},
    {"НАПОМЕНА :", NOTE},

    {"error :", ERROR},
    {"eRROR :", ERROR},
    {"fatal :", ERROR},
    {"eroare :", ERROR},
    {"erreur :", ERROR},
    {"erro :", ERROR},
    {"errore :", ERROR},
    {"fehler :", ERROR},
    {"virhe :", ERROR},
    {"грешка :", ERROR},
    {"ошибка :", ERROR},
    {"помилка :", ERROR},
    {"エラー :", ERROR},
    {"错误 :", ERROR},
    {": *** ", FAILURE}, /* make */
    {"fAILED :", FAILURE},
    {"bUILD FAILED", FAILURE},
    {"bUILD FAILURE", FAILURE},
    {"build stopped", FAILURE},
    {"cMake Error", FAILURE},
    {"error]", FAILURE}, /* build services */
    {"eRROR]", FAILURE},
    {"error[E", FAILURE}, /* rustc */
    {"error LNK", FAILURE},
    {"failed with a nonzero", FAILURE}, /* Xcode */
    {"failed with exit", FAILURE},
    {"linker command failed", FAILURE},
    {"core dumped", FAILURE},
    {"importError :", FAILURE},
    {"oSError :", FAILURE},
    {"unsatisfiedLinkError", FAILURE},
    {"command not found", FAILURE},
    {"segmentation fault", FAILURE},
    {"cannot open shared object", FAILURE},
    {"error while loading", FAILURE},
    {"error loading shared library", FAILURE},
    {"cANNOT LINK EXECUTABLE", FAILURE},
    {"dlopen failed", FAILURE},
    {"not found (required by", FAILURE},
    {"library not loaded :", FAILURE, "Mach-O"},

    {"undefined symbols for architecture", UNDEFINED, "Mach-O"},
    {"undefined symbols :", UNDEFINED, "Mach-O"},
    {"undefined reference", UNDEFINED},
    {"undefined symbol", UNDEFINED},
    {"undefined hidden symbol", UNDEFINED_AFTER_ALL},
    {"undefined internal symbol", UNDEFINED_AFTER_ALL},
    {"undefined protected symbol", UNDEFINED_AFTER_ALL},
    {"unresolved external", UNDEFINED},
    {"unresolved symbol", UNDEFINED},
    {"symbol not found in flat namespace", UNDEFINED_AT_LOAD, "Mach-O"},
    {"symbol not found :", UNDEFINED_AT_LOAD, "Mach-O"},
    {"symbol not found", UNDEFINED_AT_LOAD},
    {"symbol lookup error", UNDEFINED_AT_LOAD},
    {"error relocating", UNDEFINED_AT_LOAD},
    {"cannot locate symbol", UNDEFINED_AT_LOAD},
    {"not defined in file", UNDEFINED_AT_LOAD},

    {">>> ", REFERRER},
    {", referenced from", REFERRER, "Mach-O"},
    {"referenced by top-level", REFERRER, "WebAssembly"},
    {"referenced by root reference", REFERRER, "WebAssembly"},
    {"referenced by DSO", OTHER},
    {"referenced by", REFERRER},
    {"in function", REFERRER},
    {"maybe you meant", REFERRER},

    {"multiple definition", OTHER},
    {"duplicate symbol", OTHER},
    {"first defined here", OTHER},
    {"definiciones múltiples", OTHER},
    {"definición múltiple", OTHER},
    {"definisi ganda", OTHER},
    {"definizione multipla", OTHER},
    {"definiție multiplă", OTHER},
    {"définitions multiples", OTHER},
    {"définitions redondantes", OTHER},
    {"flere definitioner", OTHER},
    {"için birden fazla", OTHER},
    {"mehrfachdefinition", OTHER},
    {"multiple definisi", OTHER},
    {"múltiplas definições", OTHER},
    {"nhiều lần", OTHER},
    {"nhiều định nghĩa", OTHER},
    {"níos mó ná", OTHER},
    {"useita ", OTHER},
    {"више дефиниција", OTHER},
    {"вишеструка дефиниција", OTHER},
    {"декілька визначень", OTHER},
    {"многократни определения", OTHER},
    {"повторне визначення", OTHER},
    {"повторное определение", OTHER},
    {"多重定", OTHER},
    {"重複して", OTHER},
    {"discarded section", OTHER},
    {"relocation R_", OTHER},
    {"copy relocation", OTHER},
    {"text-relocation", OTHER},
    {"cannot preempt", OTHER},
    {"version script assignment", OTHER},

    {": reference to", PROGRESS}, /* --trace-symbol */
    {": definition of", PROGRESS},
    {"has different size", PROGRESS},
    {"skipping incompatible", PROGRESS},
    {"removing unused section", PROGRESS},
    {"mode elf", PROGRESS},
    {"total time in link", PROGRESS},

    {".rdata$", FORMAT_ONLY, "COFF"},
    {".refptr.", FORMAT_ONLY, "COFF"},
    {"__declspec(dllimport)", FORMAT_ONLY, "COFF"},
    {"0711-317", FORMAT_ONLY, "XCOFF"},
};

const struct phrase *phrase_at(struct span text, size_t at, size_t *end)
{
    const char first = small_letter(text.data[at]);
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        if (phrases[i].words[0] != first)
            continue;
        *end = match_wrapped(text, at + 1, phrases[i].words + 1);
        /* Not error::what(). */
        if (*end && !(text.data[*end - 1] == ':' && span_starts(span_from(text, *end), ":")))
            return &phrases[i];
    }
    return nullptr;
}
