/* What entities look like, and turning a world into a draw list. Part of tickwork-2d. */
#ifndef TICKWORK_RENDER_H
#define TICKWORK_RENDER_H

#include <tickwork/array.h>
#include <tickwork/draw_list.h>

/* Red, green, blue and alpha, each from 0 to 1, not premultiplied. */
typedef struct tkw_colour {
    float r, g, b, a;
} tkw_colour;

/* The descriptor of tkw_colour. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_colour);

/* The opaque colour for a number such as 0xff8800. In a batch: allowed. */
TKW_API tkw_colour tkw_rgb(uint32_t rgb);

/* What a render target is drawn as. In a scene: "sprite", "box" and so on. */
typedef enum tkw_look {
    TKW_SPRITE,
    TKW_BOX,
    TKW_CIRCLE, /* an ellipse, if .height differs from .width */
    TKW_POLYGON,
    TKW_LINE,
    TKW_TEXT
} tkw_look;

/* "tkw.RenderTarget2D". It is drawn by the entity's world matrix, in order of .z and then of
 * adding. A braced list is invisible, so begin with a function such as tkw_sprite, or tkw_add. */
typedef struct tkw_render_target2d {
    tkw_look kind;
    float z;
    tkw_colour tint;        /* a shape's or a text's colour. White by default */
    float opacity;          /* 1 by default */
    float pivot_x, pivot_y; /* the part of it that is at the entity's origin: by default 0.5, the
                               middle. Each line of a text is aligned by .pivot_x */
    bool visible;           /* true by default */
    bool additive;          /* adds its light to what is behind it */
    bool screen;            /* the camera does not move it */
    bool pixelated;         /* a sprite's pixels stay square, and a box's edge is not smoothed */
    float width, height;    /* for a sprite, zero: its frame's. For a circle, zero: the other */

    /* A sprite. */
    int32_t frame;    /* from zero, within the tag */
    tkw_string image; /* see assets.h */
    tkw_string tag;   /* the name of a tag, or of one frame. Empty: all the frames */

    /* A shape. */
    float corner;                   /* the radius of a box's corners */
    float stroke;                   /* a line's width, or an outline's. Zero: 1, or filled */
    float softness;                 /* the width of a blur along its edge */
    TKW_ARRAY_OF(tkw_point) points; /* of a polygon or a line, which have no pivot */

    /* A text. */
    float size;      /* of the em, 16 by default */
    tkw_string text; /* UTF-8, with \n between lines */
    tkw_string font; /* see assets.h. Empty: the built-in one, whose bold is "tkw.bold" */
} tkw_render_target2d;

/* The descriptor of tkw_render_target2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_render_target2d);

/* A render target for tkw_set that shows an image. It borrows the strings until it is set.
 * In a batch: allowed. */
TKW_API tkw_render_target2d tkw_sprite(const char *image, const char *tag);

/* A render target for tkw_set that shows a box. In a batch: allowed. */
TKW_API tkw_render_target2d tkw_box(float width, float height, tkw_colour colour);

/* A render target for tkw_set that shows a circle. In a batch: allowed. */
TKW_API tkw_render_target2d tkw_circle(float radius, tkw_colour colour);

/* A render target for tkw_set that shows a polygon. It borrows the points until it is set.
 * In a batch: allowed. */
TKW_API tkw_render_target2d tkw_polygon(const tkw_point *points, size_t count, tkw_colour colour);

/* A render target for tkw_set that shows a text. It borrows the string until it is set.
 * In a batch: allowed. */
TKW_API tkw_render_target2d tkw_label(const char *text, float size, tkw_colour colour);

/* A render target's width and height before any transform, or zeros on failure. A text's height is
 * from the top of its first capitals to its last baseline. That depends on the font's file, so keep
 * it out of the simulation. In a batch: refused. */
TKW_API tkw_point tkw_measure(tkw_world *world, const tkw_render_target2d *target);

/* "tkw.Camera2D": the entity's origin is the middle of the view, which turns and grows with it. */
typedef struct tkw_camera2d {
    float zoom;            /* zero: 1 */
    tkw_colour background; /* replaces the picture's, by its alpha */
} tkw_camera2d;

/* The descriptor of tkw_camera2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_camera2d);

/* The size, the camera and the background of a picture. */
typedef struct tkw_render_desc {
    int width, height; /* of the view, in the units of .screen and of the mouse. Zero: 1280, 720 */

    /* The picture's size. The view is scaled to fit, between black bars. Zero: the view's. */
    int pixel_width, pixel_height;

    tkw_entity camera;     /* none: the enabled one with the lowest index. With no such, the world's
                              space is the view's */
    tkw_colour background; /* over black */
    bool overlay;          /* there is no background: it is drawn over the last picture */
    float lag;             /* from 0 to 1: how far back to draw, towards tkw_remember_poses */
} tkw_render_desc;

/* Lists what is in view, for a back end to draw. It may be called between steps or from a system.
 * The list holds until the next call. `desc` may be NULL. Returns NULL on failure. What has a
 * transform that is zero-scaled or not finite is left out. In a batch: refused. */
TKW_API const tkw_draw_list *tkw_render(tkw_world *world, const tkw_render_desc *desc);

/* Takes a point of the view, such as the mouse, into the world, by the camera as it is now.
 * In a batch: allowed, if tkw_camera2d and tkw_transform2d are in .looks_up. */
TKW_API tkw_point tkw_view_to_world(tkw_world *world, const tkw_render_desc *desc, tkw_point point);

/* Remembers where entities are, for pictures to blend from. For a loop that steps by a fixed delta
 * and draws at another rate: call it before a step, then draw with a .lag. A fixed phase needs
 * neither. In a batch: refused. */
TKW_API void tkw_remember_poses(tkw_world *world);

/* Moves an entity, so that no picture shows it on the way, and it leaves no particles there. An
 * entity with no transform is TKW_ERROR_MISSING. In a batch: refused. */
TKW_API tkw_status tkw_teleport(tkw_world *world, tkw_entity entity, float x, float y);

#endif
