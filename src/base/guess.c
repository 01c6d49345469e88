#include "base/guess.h"

#include <stdio.h>

#include "base/compiler.h"

enum { LONGEST = 80 };

/* Case and word separators do not count, so "maxSpeed" is no distance from "max_speed". */
static size_t fold(const char *name, unsigned char folded[LONGEST])
{
    size_t length = 0;
    for (; *name && length < LONGEST; name++)
        if (!strchr("_- ", *name))
            folded[length++] = (unsigned char)(*name >= 'A' && *name <= 'Z' ? *name + 32 : *name);
    return length;
}

/* How many bytes must be added, dropped, changed or swapped with a neighbour. */
static size_t edit_distance(const unsigned char *a, size_t a_length, const unsigned char *b,
                            size_t b_length)
{
    size_t rows[3][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *higher = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            row[j] = i + j;
            if (!i || !j) continue;
            row[j] =
                TW_MIN(TW_MIN(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = TW_MIN(row[j], higher[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

static void add_to_list(tw_guess *guess, const char *name)
{
    const size_t room = sizeof guess->list - guess->length;
    if (guess->listed != guess->count++ || strlen(name) + sizeof ", \"\"" > room) return;
    guess->length += (size_t)snprintf(guess->list + guess->length, room, "%s\"%s\"",
                                      guess->listed++ ? ", " : "", name);
}

void tw_consider(tw_guess *guess, const char *name)
{
    add_to_list(guess, name);
    unsigned char a[LONGEST], b[LONGEST];
    const size_t a_length = fold(guess->written, a), b_length = fold(name, b);
    const size_t longer = TW_MAX(a_length, b_length), shorter = TW_MIN(a_length, b_length);

    /* "CHASING" is near "MOOD_CHASING", though further than any slip of the fingers. */
    const bool is_part =
        shorter >= 3 && (memcmp(a, b, shorter) == 0 ||
                         memcmp(a + a_length - shorter, b + b_length - shorter, shorter) == 0);
    const size_t most = is_part ? longer : (longer + 1) / 3;
    if (longer - shorter > most) return;
    const size_t distance = edit_distance(a, a_length, b, b_length);
    if (distance > most || (guess->nearest && distance >= guess->distance)) return;
    guess->nearest = name;
    guess->distance = distance;
}

const char *tw_advice(tw_guess *guess, const char *otherwise)
{
    if (guess->nearest)
        snprintf(guess->advice, sizeof guess->advice, "did you mean \"%.100s\"?", guess->nearest);
    else if (guess->count && guess->listed == guess->count)
        snprintf(guess->advice, sizeof guess->advice, "use %s%s", guess->count > 1 ? "one of " : "",
                 guess->list);
    else
        return otherwise;
    return guess->advice;
}
