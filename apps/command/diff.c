/* "tickwork diff": the two files, their time and their parts, and the lines that are printed. */
#include "diff.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void add_subject(text *line, const comparison *work, const char *what)
{
    const struct subject *subject = &work->subject;
    tkw_world *world = work->worlds[subject->side];
    if (subject->relation) text_add(line, "%s(", subject->relation);
    if (subject->entity.index) show_entity(line, world, subject->entity, false);
    if (subject->relation) {
        text_add(line, ", ");
        show_entity(line, world, subject->target, false);
        text_add(line, ")");
    }
    text_add(line, "%s%s", subject->entity.index && !subject->relation && *what ? ": " : "", what);
}

static void print_line(comparison *work, text *line)
{
    print_escaped(stdout, line->bytes);
    putchar('\n');
    free(line->bytes);
    work->differences++;
}

void report(comparison *work, const char *what, const char *first, const char *second)
{
    if (first && second ? strcmp(first, second) == 0 : first == second) return;
    const char *only = first ? first : second;
    text line = {0};
    text_add(&line, "%c ", first && second ? '~' : (first ? '-' : '+'));
    add_subject(&line, work, what);
    if (first && second)
        text_add(&line, ": %s -> %s", first, second);
    else if (*only)
        text_add(&line, ": %s", only);
    print_line(work, &line);
}

static void diff_time(comparison *work)
{
    char steps[2][32], seconds[2][32];
    for (int side = 0; side < 2; side++) {
        tkw_world *world = work->worlds[side];
        snprintf(steps[side], sizeof *steps, "%" PRIu64, tkw_steps(world));
        snprintf(seconds[side], sizeof *seconds, "%.10g s", tkw_to_seconds(tkw_now(world)));
    }
    report(work, "steps", steps[0], steps[1]);
    report(work, "time", seconds[0], seconds[1]);
}

static void report_bytes(comparison *work, const char *what, const tkw_saved_part *const parts[2])
{
    char sizes[2][48];
    const bool same_size = parts[0] && parts[1] && parts[0]->size == parts[1]->size;
    for (int side = 0; side < 2; side++)
        snprintf(sizes[side], sizeof *sizes, "%zu %sbytes", parts[side] ? parts[side]->size : 0,
                 side && same_size ? "other " : "");
    report(work, what, parts[0] ? sizes[0] : NULL, parts[1] ? sizes[1] : NULL);
}

/* One of the two may be NULL, which is the same as an empty part. */
static void diff_part(comparison *work, const char *name, const tkw_saved_part *const parts[2])
{
    if ((parts[0] ? parts[0]->hash : 0) == (parts[1] ? parts[1]->hash : 0)) return;
    held_value values[2] = {0};
    for (int side = 0; side < 2; side++)
        if (parts[side])
            values[side] = (held_value){work->worlds[side], parts[side]->type, parts[side]->value};
    const size_t before = work->differences;
    text what = {0};
    text_add(&what, "part %s", name);
    const size_t length = what.length;
    if ((values[0].type || !parts[0]) && (values[1].type || !parts[1])) {
        const held_value *any = &values[!parts[0]];
        text_add(&what, ": %s", short_name(any->world, any->type));
        diff_values(work, what.bytes, values);
    }
    text_cut(&what, length);
    if (work->differences == before) report_bytes(work, what.bytes, parts);
    free(what.bytes);
}

/* Pairs are compared one by one, with their entities. */
static bool holds_pairs(const tkw_saved_part *part)
{
    return part->loaded && strncmp(part->name, "tkw.pairs/", strlen("tkw.pairs/")) == 0;
}

static void diff_parts(comparison *work)
{
    size_t counts[2];
    tkw_saved_part *first = parts_of(work->worlds[0], &counts[0]),
                   *second = parts_of(work->worlds[1], &counts[1]);
    for (size_t i = 0, j = 0; i < counts[0] || j < counts[1];) {
        int order = i < counts[0] ? -1 : 1;
        if (i < counts[0] && j < counts[1]) order = strcmp(first[i].name, second[j].name);
        const tkw_saved_part *any = order <= 0 ? &first[i] : &second[j];
        const tkw_saved_part *const parts[2] = {order <= 0 ? &first[i] : NULL,
                                                order >= 0 ? &second[j] : NULL};
        if (!holds_pairs(any)) diff_part(work, any->name, parts);
        i += order <= 0;
        j += order >= 0;
    }
    free(first);
    free(second);
}

/* What no name or value shows, such as the order of siblings or the handles that come next. */
static void diff_the_rest(comparison *work)
{
    tkw_difference difference;
    if (tkw_diff(work->worlds[0], work->worlds[1], &difference) || !difference.found) return;
    text line = {0};
    text_add(&line, "~ %s", difference.message);
    print_line(work, &line);
}

int diff_print(const session *first)
{
    options other = *first->options;
    other.file = other.second;
    session second = {.options = &other};
    int status = TROUBLE;
    if (session_load(&second)) {
        comparison work = {.worlds = {first->world, second.world}};
        diff_time(&work);
        diff_entities(&work);
        diff_parts(&work);
        if (!work.differences) diff_the_rest(&work);
        if (!first->failed && !second.failed) status = work.differences ? DIFFERENT : SUCCEEDED;
    }
    tkw_world_free(second.world);
    return status;
}
