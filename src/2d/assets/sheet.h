/* What the files that read a sprite sheet share. */
#ifndef TW_2D_SHEET_H
#define TW_2D_SHEET_H

#include "2d/assets/image.h"
#include "json/place.h"

/* One of a sheet's images. They are stacked into one, from the top down. */
typedef struct tw2_page {
    tw2_image image;
    int top;
} tw2_page;

typedef struct tw2_pages {
    TW_ARRAY(tw2_page) list;
    int width, height; /* of the stack */
} tw2_pages;

/* What a sheet says of an image. The name may be NULL, and the size zero. */
typedef struct tw2_page_claim {
    const char *name;
    double width, height;
    bool alone; /* it is the sheet's only one */
} tw2_page_claim;

/* Loads an image from beside the sheet at `path`. */
tkw_status tw2_pages_add(tkw_world *world, tw2_pages *pages, const char *path, tw2_page_claim claim,
                         tkw_error *error);

/* Gives `image` the pixels of all the pages. They keep their sizes. */
tkw_status tw2_pages_stack(tkw_world *world, tw2_pages *pages, const char *path, tw2_image *image,
                           tkw_error *error);
void tw2_pages_release(tw2_pages *pages, const tkw_allocator *allocator);

/* A frame's name, such as "hero (Body) #walk 12.aseprite", cut at its number. */
typedef struct tw2_frame_name {
    const char *text, *after;
    size_t stem;    /* the length of what comes before the number */
    int64_t number; /* negative if it has none */
    size_t place;   /* among the frames, in the file */
    bool usual;     /* it has the form that Aseprite gives by default */
} tw2_frame_name;

tw2_frame_name tw2_cut_name(const char *text, size_t place);

/* Whether two names differ in nothing but their numbers. */
bool tw2_same_series(const tw2_frame_name *one, const tw2_frame_name *other);

/* Puts the keys of a hash in the order of playing. */
void tw2_order_names(tw2_frame_name *names, size_t count, bool by_aseprite);

/* A sheet's frames and tags, as its file has them. */
typedef struct tw2_export {
    const tw2_frame_name *names; /* one for each of the image's frames */
    const tkw_frame_tag *tags;
    int tag_count;
    bool by_aseprite; /* its tags count the frames of their source files, and not the sheet's */
    bool sorted;      /* a formatter has sorted its keys */
} tw2_export;

/* Adds each tag to the image, with its own frames or with the reason why those are not known.
 * Returns how many have frames, or -1 if memory runs out. */
int tw2_place_tags(const tkw_allocator *allocator, tw2_image *image, const tw2_export *sheet);

#endif
