/* What the files of "tickwork diff" share. Side 0 is the first file, and side 1 the second. */
#ifndef COMMAND_DIFF_H
#define COMMAND_DIFF_H

#include "show.h"

typedef struct comparison {
    tkw_world *worlds[2];
    size_t differences;

    /* What is being compared. It is made into text only for a difference, as paths are slow. */
    struct subject {
        int side;             /* whose entities these are */
        tkw_entity entity;    /* none for a part */
        const char *relation; /* if it is a pair from that entity */
        tkw_entity target;
    } subject;
} comparison;

/* Prints a line for one thing that the subject has, or with "" for the subject itself. Each side is
 * its text there, "" if it needs none, or NULL if it is absent. Equal sides print nothing. */
void report(comparison *work, const char *what, const char *first, const char *second);

/* Reports each field in which two values differ. `what` is as for report. */
void diff_values(comparison *work, const char *what, const held_value sides[2]);

void diff_entities(comparison *work);

#endif
