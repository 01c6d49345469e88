/* tkw_2d_add, which puts the folders of this library together. */
#include "2d/collision/systems.h"
#include "2d/common/fail.h"
#include "2d/drawing/systems.h"
#include "2d/input/systems.h"
#include "2d/maps/systems.h"
#include "2d/space/systems.h"

static const char call[] = "tkw_2d_add";

/* Each folder then asks which side its own types are on. */
static tkw_status make_types_local(tkw_world *world)
{
    const tkw_types types = TKW_TYPES(tkw_input, tkw_render_target2d, tkw_emitter2d, tkw_camera2d);
    for (size_t i = 0; types.items[i]; i++) {
        tkw_error failure = {0};
        tkw_error *outer = tkw_divert_errors(world, &failure);
        const tkw_status status = tkw_make_local_type(world, types.items[i]);
        tkw_divert_errors(world, outer);
        if (status == TKW_ERROR_TYPE)
            return tw2_fail(world, NULL, status,
                            "%s: %s is in use as a shared type; give .local in the first call, "
                            "before anything else names the type",
                            call, types.items[i]->name);
        if (status) return failure.status ? tw2_pass_on(world, NULL, &failure) : status;
    }
    return TKW_OK;
}

static tkw_status register_types(tkw_world *world)
{
    const tkw_types types =
        TKW_TYPES(tkw_transform2d, tkw_rigid_body2d, tkw_gravity2d, tkw_lifetime, tkw_collider2d,
                  tkw_overlap2d, tkw_render_target2d, tkw_camera2d, tkw_animation2d,
                  tkw_animation_end, tkw_emitter2d, tkw_clip2d);
    tkw_status status = tw2_register_pace(world);
    if (!status) status = tkw_register(world, tkw_sound_loop);
    if (!status) status = tkw_register(world, tkw_music);
    if (!status) status = tkw_register(world, tkw_solid_body2d);
    for (size_t i = 0; types.items[i] && !status; i++)
        status = tkw_register_type(world, types.items[i]);
    return status;
}

static tkw_status check_place(const tw2_setup *setup)
{
    tkw_world *world = setup->world;
    const tkw_2d_desc *where = &setup->where;
    if (where->systems & ~(unsigned)(TKW_2D_ALL | TKW_2D_SOLIDS | TKW_2D_CONTACTS | TKW_2D_MAPS))
        return tw2_fail(world, NULL, TKW_ERROR_ARGUMENT,
                        "%s: .systems has an unknown bit; use the TKW_2D_ constants", call);
    if (!setup->phase.name)
        return tw2_fail(world, NULL, TKW_ERROR_NAME,
                        "%s: there is no phase \"%s\"; add it with tkw_phase_add", call,
                        where->phase);
    if (setup->phase.fixed && where->clock)
        return tw2_fail(world, NULL, TKW_ERROR_ARGUMENT,
                        "%s: phase \"%s\" is fixed; give the .clock to the phase", call,
                        where->phase);
    return TKW_OK;
}

static bool add_systems(tw2_setup *setup)
{
    static const struct {
        unsigned bit;
        bool (*add)(tw2_setup *setup);
    } table[] = {
        {TKW_2D_INPUT, tw2_add_input},         {TKW_2D_MOTION, tw2_add_blending},
        {TKW_2D_MOTION, tw2_add_motion},       {TKW_2D_SOLIDS, tw2_add_solids},
        {TKW_2D_PARTICLES, tw2_add_particles}, {TKW_2D_ANIMATION, tw2_add_animation},
        {TKW_2D_LIFETIME, tw2_add_lifetime},   {TKW_2D_OVERLAPS, tw2_add_overlaps},
        {TKW_2D_CONTACTS, tw2_add_contacts},   {TKW_2D_RENDERER, tw2_add_renderer},
        {TKW_2D_MAPS, tw2_add_maps},
    };
    for (size_t i = 0; i < TW_LENGTH(table); i++)
        if (setup->where.systems & table[i].bit && !table[i].add(setup)) return false;
    return true;
}

tkw_status tkw_2d_add(tkw_world *world, const tkw_2d_desc *desc)
{
    tw2_setup setup = {.world = world, .where = desc ? *desc : (tkw_2d_desc){0}};
    if (!setup.where.systems) setup.where.systems = TKW_2D_ALL;
    if (!setup.where.phase) setup.where.phase = TKW_PHASE_LATE;
    setup.phase = tkw_phase_get(world, setup.where.phase);
    tkw_status status = check_place(&setup);
    if (!status && setup.where.local) status = make_types_local(world);
    if (!status) status = register_types(world);
    if (status) return status;

    /* Most of the calls that can fail give no status, so it is taken from their message. */
    tkw_error failure = {0};
    tkw_error *outer = tkw_divert_errors(world, &failure);
    const bool added = add_systems(&setup);
    tkw_divert_errors(world, outer);
    if (added) return TKW_OK;
    while (setup.count)
        tkw_system_remove(world, setup.added[--setup.count]);
    if (failure.status) return tw2_pass_on(world, NULL, &failure);
    return setup.status ? setup.status : TKW_ERROR_MEMORY;
}
