#include "2d/space/motion.h"

#include "2d/space/systems.h"
#include "base/compiler.h"

TKW_COMPONENT(tkw_rigid_body2d, .name = "tkw.RigidBody2D",
              TKW_FIELDS(tkw_rigid_body2d, vx, vy, TKW_ANGLE(spin), drag, ax, ay));
TKW_COMPONENT(tkw_gravity2d, .name = "tkw.Gravity2D",
              TKW_FIELDS(tkw_gravity2d, x, y, terminal_x, terminal_y),
              TKW_DEFAULTS(tkw_gravity2d, {0, 0, -1, -1}));

static const tkw_type tkw_type_of_tkw_solid_kind = {
    .name = "tkw.SolidKind",
    .size = sizeof(tkw_solid_kind),
    .align = _Alignof(tkw_solid_kind),
    .constants = (const tkw_constant[]){{"static", TKW_SOLID_STATIC},
                                        {"kinematic", TKW_SOLID_KINEMATIC},
                                        {"moving", TKW_SOLID_MOVING},
                                        {NULL, 0}},
};

TKW_COMPONENT(tkw_solid_body2d, .name = "tkw.SolidBody2D",
              TKW_FIELDS(tkw_solid_body2d, TKW_ENUM(kind, tkw_solid_kind), one_way, drops, passes,
                         mass, bounce, friction, TKW_ANGLE(max_slope), on_ground, on_wall,
                         on_ceiling, ground, TKW_STRUCT(ground_normal, tkw_point),
                         TKW_STRUCT(wall_normal, tkw_point), TKW_STRUCT(last, tkw_point), last_of));

tkw_gravity2d tkw_gravity(float x, float y)
{
    return (tkw_gravity2d){x, y, -1, -1};
}

/* It works in gravity's own direction, and turns back at the end. */
static float fall(float speed, float pull, float terminal, float dt)
{
    const float sign = pull < 0 ? -1.0F : 1.0F;
    const float before = speed * sign, after = (speed + pull * dt) * sign;
    const float most = before > terminal ? before : terminal;
    return (terminal >= 0 && after > most ? most : after) * sign;
}

static void move_plain(tkw_transform2d *transform, tkw_rigid_body2d *body,
                       const tkw_gravity2d *gravity, int count, float dt)
{
    for (int i = 0; i < count; i++) {
        float vx = body[i].vx + body[i].ax * dt, vy = body[i].vy + body[i].ay * dt;
        if (gravity) {
            vx = fall(vx, gravity[i].x, gravity[i].terminal_x, dt);
            vy = fall(vy, gravity[i].y, gravity[i].terminal_y, dt);
        }
        const float left = 1 - body[i].drag * dt, kept = left < 0 ? 0 : left;
        body[i].vx = vx *= kept;
        body[i].vy = vy *= kept;
        transform[i].x += vx * dt;
        transform[i].y += vy * dt;
        transform[i].rotation += body[i].spin * dt;
    }
}

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__aarch64__))
#define HAS_128_BITS
#define MOVER move_128
#define BODIES 2
#define TARGET
#define EACH_BODY(f, ...) f(0, __VA_ARGS__), f(1, __VA_ARGS__)
#include "2d/space/motion_lanes.h"
#endif

#if defined(__GNUC__) && defined(__x86_64__)
#define HAS_256_BITS
#define MOVER move_256
#define BODIES 4
#define TARGET __attribute__((target("avx2")))
#define EACH_BODY(f, ...) f(0, __VA_ARGS__), f(1, __VA_ARGS__), f(2, __VA_ARGS__), f(3, __VA_ARGS__)
#include "2d/space/motion_lanes.h" /* NOLINT(readability-duplicate-include) */
#endif

int tw2_list_movers(tw2_mover *movers[TW2_MOST_MOVERS])
{
    int count = 0;
    movers[count++] = move_plain;
#ifdef HAS_128_BITS
    movers[count++] = move_128;
#endif
#ifdef HAS_256_BITS
    if (__builtin_cpu_supports("avx2")) movers[count++] = move_256;
#endif
    return count;
}

static void move(tkw_batch *batch)
{
    tw2_mover *movers[TW2_MOST_MOVERS];
    tw2_mover *widest = movers[tw2_list_movers(movers) - 1];
    widest(tkw_write(batch, tkw_transform2d), tkw_write(batch, tkw_rigid_body2d),
           tkw_read(batch, tkw_gravity2d), batch->count, batch->dt);
}

bool tw2_add_motion(tw2_setup *setup)
{
    return tw2_add_twins(setup,
                         (tkw_system_desc){.name = "tkw.Motion2D",
                                           .writes = TKW_TYPES(tkw_transform2d, tkw_rigid_body2d),
                                           .optional = TKW_TYPES(tkw_gravity2d),
                                           .batch = move},
                         "tkw.LocalMotion2D");
}
