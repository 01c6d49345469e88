/* The names of a sheet's frames, which say where each came from. */
#include <stdlib.h>

#include "2d/assets/sheet.h"

enum { MOST_DIGITS = 15 };

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/* In the usual form a space comes before the number, and a file of one frame has none. */
tw2_frame_name tw2_cut_name(const char *text, size_t place)
{
    const char *dot = strrchr(text, '.');
    const bool usual = dot && (!strcmp(dot, ".ase") || !strcmp(dot, ".aseprite"));
    const size_t length = usual ? (size_t)(dot - text) : strlen(text);
    size_t end = length;
    while (!usual && end && !is_digit(text[end - 1]))
        end--;
    size_t start = end;
    while (start && is_digit(text[start - 1]))
        start--;
    if (start == end || end - start > MOST_DIGITS)
        return (tw2_frame_name){text, text + length, length, -1, place, usual};
    return (tw2_frame_name){text,  text + end,
                            start, strtoll(text + start, NULL, 10),
                            place, usual && start && text[start - 1] == ' '};
}

bool tw2_same_series(const tw2_frame_name *one, const tw2_frame_name *other)
{
    return one->stem == other->stem && !strncmp(one->text, other->text, one->stem) &&
           !strcmp(one->after, other->after);
}

static int by_number(const void *a, const void *b)
{
    const tw2_frame_name *one = a, *other = b;
    if (one->number == other->number) return strcmp(one->text, other->text);
    return one->number < other->number ? -1 : 1;
}

static int by_place(const void *a, const void *b)
{
    const tw2_frame_name *one = a, *other = b;
    return one->place < other->place ? -1 : one->place > other->place;
}

/* Names such as "size32" and "size16" are no animation, so they go back to the file's order. */
static void order_if_consecutive(tw2_frame_name *names, size_t count)
{
    qsort(names, count, sizeof *names, by_number);
    for (size_t i = 1; i < count; i++) {
        if (names[i].number == names[i - 1].number + 1) continue;
        qsort(names, count, sizeof *names, by_place);
        return;
    }
}

/* Tools that rewrite JSON may sort its keys, which puts frame 10 before frame 2. */
void tw2_order_names(tw2_frame_name *names, size_t count, bool by_aseprite)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && tw2_same_series(&names[first], &names[end]))
            end++;
        if (by_aseprite && names[first].usual)
            qsort(names + first, end - first, sizeof *names, by_number);
        else if (by_aseprite || end - first == count)
            order_if_consecutive(names + first, end - first);
    }
}
