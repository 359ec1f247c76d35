/* "Did you mean": the nearest word by edit distance, where a swap of neighbours is one edit. */
#include <ctype.h>
#include <string.h>
#include <zti/zti.h>

enum { LONGEST_WORD = 63 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t edit_distance(const char *a, const char *b)
{
    const size_t a_length = strlen(a);
    const size_t b_length = strlen(b);
    if (a_length > LONGEST_WORD || b_length > LONGEST_WORD)
        return SIZE_MAX;
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i && j)
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + (alike(a[i - 1], b[j - 1]) ? 0U : 1U));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                best = least(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a_length][b_length];
}

const char *zti_suggest(const char *word, zti_strings candidates)
{
    const char *nearest = nullptr;
    size_t limit = strlen(word) / 3 + 2;
    for (size_t i = 0; i < candidates.count; i++) {
        const size_t distance = edit_distance(word, candidates.items[i]);
        if (distance < limit && distance < strlen(candidates.items[i])) {
            limit = distance;
            nearest = candidates.items[i];
        }
    }
    return nearest;
}
