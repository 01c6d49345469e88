/* tickwork-2d: transforms, motion, collisions, sprites, particles, input and rendering.
 *
 * y points down, so a positive angle turns clockwise. Rendering only reads the world: its hash is
 * the same whether or not it is ever drawn.
 */
#ifndef TICKWORK_2D_H
#define TICKWORK_2D_H

#include <tickwork/tickwork.h>

#include <tickwork/animation.h>
#include <tickwork/assets.h>
#include <tickwork/canvas.h>
#include <tickwork/contact.h>
#include <tickwork/draw_list.h>
#include <tickwork/input.h>
#include <tickwork/motion.h>
#include <tickwork/overlap.h>
#include <tickwork/particles.h>
#include <tickwork/recording.h>
#include <tickwork/render.h>
#include <tickwork/solid.h>
#include <tickwork/sound.h>
#include <tickwork/space.h>
#include <tickwork/terrain.h>
#include <tickwork/tile_map.h>
#include <tickwork/transform.h>

/* The systems, in the order in which they run, with their names. Those that serve local entities,
 * such as "tkw.LocalMotion2D", come with them; docs/2d.md lists those. */
enum {
    TKW_2D_INPUT = 1 << 0,     /* "tkw.Input", always in TKW_PHASE_INPUT on the real clock */
    TKW_2D_MOTION = 1 << 1,    /* "tkw.Motion2D" */
    TKW_2D_PARTICLES = 1 << 2, /* "tkw.Particles2D" */
    TKW_2D_ANIMATION = 1 << 3, /* "tkw.Animator2D" */
    TKW_2D_LIFETIME = 1 << 4,  /* "tkw.Expiry" */
    TKW_2D_OVERLAPS = 1 << 5,  /* "tkw.Overlaps2D" */
    TKW_2D_RENDERER = 1 << 6,  /* "tkw.Renderer2D", which only keeps the order of drawing */
    TKW_2D_ALL = (1 << 7) - 1,

    /* These are not in TKW_2D_ALL. */
    TKW_2D_SOLIDS = 1 << 7,   /* "tkw.Solids2D", which runs after motion */
    TKW_2D_CONTACTS = 1 << 8, /* "tkw.Overlaps2D" keeps contacts too. It is added if need be */
    TKW_2D_MAPS = 1 << 9      /* tile_map.h, and "tkw.Maps2D", which is always in TKW_PHASE_INPUT */
};

/* Which systems tkw_2d_add adds, and where they run. */
typedef struct tkw_2d_desc {
    unsigned systems;  /* zero: TKW_2D_ALL */
    const char *phase; /* NULL: TKW_PHASE_LATE */
    const char *clock; /* NULL: the phase's */

    /* Render targets, cameras, emitters and input are local; see local.h. Give it in the world's
     * first call, before anything else names those types. It then holds for later calls too. */
    bool local;
} tkw_2d_desc;

/* Registers the 2D components, and adds the systems that `desc` chooses. Call it again with other
 * systems to give them another phase or clock. `desc` may be NULL.
 *
 * In a fixed phase, TKW_2D_INPUT also provides tkw_fixed_input, and TKW_2D_MOTION has pictures
 * blend between the phase's runs. Add them before the phase's other systems.
 * In a batch: refused. */
TKW_API tkw_status tkw_2d_add(tkw_world *world, const tkw_2d_desc *desc);

#endif
