/* What each page of the manual takes for granted in its blocks of C, which `./dev lint manual`
 * compiles after this. */
#ifndef MANUAL_GIVENS_H
#define MANUAL_GIVENS_H

#include <stdio.h>
#include <tickwork/tickwork.h>

#define GIVEN(T, fields) \
    typedef struct {     \
        fields           \
    } T;                 \
    TKW_EXTERN(T)

typedef void update_callback(tkw_ctx *ctx);
typedef void each_callback(tkw_ctx *ctx, tkw_entity entity);

extern tkw_world *world;
extern tkw_entity e, handles[];
extern tkw_time delta;
extern void *points;

#if defined(PAGE_actions)
GIVEN(Health, int points;);
GIVEN(Position, float x;);
GIVEN(Sprite, float opacity;);
extern tkw_entity ship, guard;

#elif defined(PAGE_effects)
enum { SHOT };
extern tkw_entity gun;
extern uint64_t steps_with_all_inputs;
void start_voice(uint64_t id, int clip, float x);
void stop_voice(uint64_t id);
TKW_EXTERN(BossBeaten);
tkw_effect_notice unlock_achievement;

#elif defined(PAGE_entities)
GIVEN(Body, int id;);
TKW_EXTERN(Burning);
tkw_hook create_body, destroy_body;
void look_around(tkw_entity entity);

#elif defined(PAGE_events)
GIVEN(Health, int points;);
GIVEN(Damage, int points;);
TKW_EXTERN(Position);
extern tkw_entity troll;
each_callback draw_bar;
void record(tkw_entity target, Damage damage);

#elif defined(PAGE_local)
GIVEN(Position, float x; float y;);
GIVEN(Velocity, float x;);

#elif defined(PAGE_modules)
typedef struct {
    int32_t rain;
} Weather;
typedef struct {
    bool paused;
} Debugger;
extern const tkw_type *type;
extern const void *value;

#elif defined(PAGE_mpi)
#include <tickwork/mpi.h>
GIVEN(Position, float x;);
GIVEN(Exposure, float dose;);
tkw_status set_up(tkw_world *own, int region, void *user);
tkw_status populate(tkw_world *own, int region, void *user);
tkw_status spread(tkw_world *own, double r0, double *share);

#elif defined(PAGE_transfer)
extern tkw_world *dungeon;
extern tkw_entity hero;
void add_explosion(tkw_world *own, tkw_entity at);

#elif defined(PAGE_order)
GIVEN(Sprite, float depth;);
each_callback draw;
bool is_under_mouse(tkw_entity entity);

#elif defined(PAGE_multiplayer)
#include <tickwork/net.h>
GIVEN(Position, float x; float y;);
int8_t stick_x(void), stick_y(void);
bool trigger_held(void);
tkw_time time_since_last_frame(void);
void draw(tkw_world *drawn);

#elif defined(PAGE_pairs)
extern tkw_entity ada, ben, cy;
void greet(tkw_entity entity);

#elif defined(PAGE_prefabs)
GIVEN(Health, int points;);
GIVEN(Damage, int points;);
TKW_EXTERN(Position);
TKW_EXTERN(Timid);

#elif defined(PAGE_random)
extern tkw_batch *batch;
extern struct {
    uint32_t pips;
} dice[];

#elif defined(PAGE_recipes)
void draw_image(int32_t image, float x);
void build_level(tkw_world *built);
update_callback show_menu;

#elif defined(PAGE_relations)
GIVEN(Place, float x; float offset;);
TKW_EXTERN(Health);
extern tkw_entity tank, turret, hatch, north, heir, dragon, shop, ada, ben;
void visit(tkw_entity entity);

#elif defined(PAGE_plugins)
#include <dlfcn.h>
#include <string.h>
typedef struct { /* glibc has these only under _GNU_SOURCE */
    void *dli_fbase;
} Dl_info;
int dladdr(const void *address, Dl_info *info);

#elif defined(PAGE_saves)
#include <dlfcn.h>
#include <string.h>
GIVEN(Fuse, tkw_time span;);
extern tkw_world *other;
extern tkw_entity ship;
extern void *old;

#elif defined(PAGE_scenes)
TKW_EXTERN(Health);
TKW_EXTERN(Guard);
TKW_EXTERN(Route);
extern void *route;
extern tkw_entity entity;

#elif defined(PAGE_scheduling)
TKW_EXTERN(Enemy);
each_callback plan, aim;
extern int left_camera, right_camera;

#elif defined(PAGE_searches)
GIVEN(Tint, float red;);
TKW_EXTERN(Ship);
TKW_EXTERN(Likes);
extern tkw_entity ada;
void meet(tkw_entity one, tkw_entity other);
tkw_time docking_time(tkw_ctx *ctx, tkw_entity ship);
tkw_time undock(tkw_ctx *ctx, tkw_entity ship);

#elif defined(PAGE_services)
GIVEN(Score, int points;);
GIVEN(Position, float x;);
TKW_EXTERN(Speakers);
extern int speakers;
update_callback fire;

#elif defined(PAGE_snapshots)
void apply_inputs(tkw_world *world, uint64_t step);
bool job_is_running(void);
void start_job(void (*job)(void *), void *data);

#elif defined(PAGE_systems)
GIVEN(Position, float x;);
GIVEN(Velocity, float x; float y;);
GIVEN(Boost, float factor;);
GIVEN(Mass, float kilograms;);
TKW_EXTERN(Frozen);
extern float total;
extern int pool;
void *submit(void *pool, void (*task)(void *), void *data);
void finish(void *pool, void *job);

#elif defined(PAGE_time)
GIVEN(Gun, tkw_time reload;);
GIVEN(Blast, int radius;);
GIVEN(Expires, tkw_time left;);
GIVEN(Body, float x; float previous_x;);
TKW_EXTERN(Stunned);
extern Body *body;
extern tkw_entity bomb;
extern int mailbox;
update_callback run_menu, autosave, read_mail, think;
bool has_mail(tkw_ctx *ctx);
void spawn_bullet(tkw_world *world, tkw_entity gun, tkw_time age);

#elif defined(PAGE_values)
GIVEN(Point, float x; float y;);
GIVEN(Torch, float brightness; void *glow;);
extern tkw_entity guard, thief;
tkw_status copy_glow(void *to, const void *from, const tkw_allocator *allocator);
void drop_glow(void *value, const tkw_allocator *allocator);
#endif

#endif
