/* Copying a world into an image. */
#ifndef TW_PERSIST_CAPTURE_H
#define TW_PERSIST_CAPTURE_H

#include "state/image.h"

/* Makes a snapshot, which is made if it is NULL, a version of the world as it is now. That costs
 * what has changed since the last. After a failure, which is logged, it is empty. */
tkw_status tw_snapshot_into(tkw_world *world, const char *call, tw_image **snapshot);

/* Has the next snapshot, restore and hash look at everything. */
void tw_distrust_marks(tkw_world *world);

/* How to capture. */
enum {
    TW_BORROWING = 1,    /* it may point into the world, so free it before that changes */
    TW_PORTABLE = 2,     /* of the parts, it has only the .portable ones */
    TW_SAVED_LOCALS = 4, /* it has the local values whose types are .saved */
};

/* Makes an image in an archive of its own, from the whole world and not by its marks. After a
 * failure, which is logged, it is NULL. */
tkw_status tw_capture(tkw_world *world, const char *call, unsigned how, tw_image **image);

/* The same, borrowing, for a reload: it also has the local parts that are of a type. */
tkw_status tw_capture_to_migrate(tkw_world *world, const char *call, const tkw_type *type,
                                 tw_image **image);

/* ---- A capture's own ---- */

typedef struct tw_capturing {
    tkw_world *world;
    tw_image *head;
    tw_archive *archive;
    bool follows; /* the head is the world's, so the marks are cleared */
    bool trusts;  /* and they say all that differs from it */
    bool borrows, portable, saved_too;
    const tkw_type *migrating; /* the image has the local parts of this type */
    bool restructured;         /* some page has had marks that are not only of values */
} tw_capturing;

tkw_status tw_capture_pages(tw_capturing *work);
tkw_status tw_capture_parts(tw_capturing *work);

/* Lists the world's homes in persist->homes, in the order of an image's, and gives each its
 * .number. False if memory runs out. */
bool tw_list_homes(tkw_world *world);

enum { TW_PAGES_IN_GROUP = 16 };

/* Some marked pages, and the head's copies of them. Either may be NULL. */
typedef struct tw_page_group {
    uint32_t count, indices[TW_PAGES_IN_GROUP];
    const tw_page *pages[TW_PAGES_IN_GROUP];
    const tw_image_page *copies[TW_PAGES_IN_GROUP];
} tw_page_group;

void tw_fetch_pages(const tw_page_group *group);

#endif
