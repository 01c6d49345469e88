/* Putting an image in place, by what differs. A *plan* first does all that can fail: it finds what
 * differs, takes the memory, and copies the values that own some. Only then is the world changed.
 */
#ifndef TW_PERSIST_INSTALL_H
#define TW_PERSIST_INSTALL_H

#include "state/refill.h"

/* What becomes of the local values of shared entities. */
typedef enum tw_local_fate {
    TW_CARRY_LOCALS, /* they stay with each entity that the image has too */
    TW_END_LOCALS,   /* they all end, and the image may have others */
    TW_LEAVE_LOCALS, /* the image has every entity where it is now */
} tw_local_fate;

/* Puts an image of this world's types in place, or changes nothing shared. It tells no shared
 * observer. */
tkw_status tw_install(tkw_world *world, const tw_image *image, tw_local_fate locals);

/* ---- An install's own ---- */

typedef struct tw_column_plan {
    const tw_image_column *from;
    tw_column *column; /* the page's own, or a new one that is to take its place */
    uint32_t words;    /* whose values are to be put back */
    bool is_new;
} tw_column_plan;

typedef struct tw_page_plan {
    const tw_image_page *from; /* NULL if the page is to go */
    tw_page *page;
    uint32_t index;
    uint32_t moved; /* the words in which some row is to have another entity */
    uint32_t first_column, column_count;
    bool is_new, restructured;

    /* Those of the page's tables that it lacks, or that are of another size. */
    uint32_t *entities, *births;
    tw_census_entry *census;
    tw_column **columns;
} tw_page_plan;

typedef struct tw_carried_column {
    tw_column *column;
    uint32_t page;
} tw_carried_column;

/* Its arrays are kept from one install to the next. */
typedef struct tw_install_plan {
    tkw_world *world;
    const tw_image *image;
    const tw_image *head; /* what the marks are relative to, or NULL if that is not known */
    bool restructured;    /* homes, or pages' places among them, may differ */
    TW_ARRAY(tw_page_plan) pages;
    TW_ARRAY(tw_column_plan) columns;
    TW_ARRAY(void *) copies; /* of the values that own memory, in the order of those */
    TW_ARRAY(tw_part_refill) refills;
    TW_ARRAY(tw_part *) swaps; /* the parts whose spares have their next states */
    tw_delta records;
    tw_group_list record_groups, groups;

    tw_local_fate locals;
    TW_ARRAY(tw_carried_column) carried;
    tw_map carried_places; /* a page and a store to one of those */
} tw_install_plan;

/* Each of these four can fail, and logs nothing. Then the plan must be dropped. The first adds the
 * pages that differ to the marks, and needs the plan of the records. */
bool tw_mark_differences(const tw_install_plan *plan);
tkw_status tw_plan_pages(tw_install_plan *plan);
tkw_status tw_plan_parts(tw_install_plan *plan);
bool tw_plan_homes(tw_install_plan *plan);

void tw_drop_page_plans(tw_install_plan *plan);
void tw_drop_part_plans(tw_install_plan *plan);

/* In order: while the records are the old ones, once they are the new, and once the homes are. */
void tw_clear_pages(const tw_install_plan *plan);
void tw_fill_pages(const tw_install_plan *plan);
void tw_finish_pages(const tw_install_plan *plan);

void tw_place_homes(const tw_install_plan *plan);
void tw_place_parts(tw_install_plan *plan);

void tw_plan_release(tw_install_plan *plan, const tkw_allocator *allocator);

/* The room of a page's list of so many columns. */
static inline uint32_t tw_column_room(uint32_t count)
{
    return count ? TW_MAX(1U << tw_log2_up(count), 8U) : 0;
}

#endif
