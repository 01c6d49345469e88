/* Second Hand: what the game's files share. docs/game.md is a tour of them. */
#ifndef GAME_H
#define GAME_H

#include <tickwork/2d.h>

enum { WIDTH = 960, HEIGHT = 720, MIDDLE_X = WIDTH / 2, MIDDLE_Y = HEIGHT / 2 };
enum { LIVES = 3, SHIP_SPEED = 380, SLOW_MOTION = 5 /* times slower, once a ship is lost */ };
enum { FULL_SPRING = 6 * 30 }; /* in moments: every second step is one that can be gone back to */
enum { SHIP_LAYER = 1, ENEMY_LAYER = 2, BULLET_LAYER = 4, JEWEL_LAYER = 8 };
enum { Z_SKY, Z_DIAL, Z_JEWEL, Z_SHOT, Z_ENEMY, Z_SHIP, Z_BLAST, Z_BULLET, Z_HUD, Z_SCREEN };
enum { WHITE = 0xffffff, GOLD = 0xffcf70, CYAN = 0x5ce8ff, PINK = 0xff4f9a, MIST = 0xa9b4e0 };
enum { LIME = 0xa4f03c };
enum { MOST_PLAYERS = 2, FULL_TILT = 127 };

#define STEP (TKW_SECOND / 60)
#define MS(count) (TKW_MILLISECOND * (count))
#define TURN ((float)(2 * TKW_PI))
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define MENU_CLOCK "menu" /* it runs on while the main clock is paused */

/* What the program gives the game. It is not simulation state. */
typedef struct Host {
    const char *save_path; /* NULL: the quick save is kept in .saved */
    tkw_buffer saved;
    bool verbose;
    bool coop;    /* the world is for a session. This alone must be the same on both machines */
    float detail; /* how finely the art is painted: 1 suits a window of the view's size */

    bool long_history; /* keep a minute, for the inspector. The player reaches no further for it */
    uint64_t oldest_step; /* that a history of FULL_SPRING moments would still have */
} Host;

typedef enum Mode { TITLE, PLAYING, PAUSED, GAME_OVER } Mode;

/* The service that holds all that is not in an entity. */
typedef struct Game {
    Mode mode;
    int choice; /* in the menu */
    int score, best, lives;
    int streak, jewels; /* since the last ship was lost */
    int day, hour;

    /* Moments of rewinding, earned and used. A rewind takes back the first but not the second. */
    int wound, spent;
    bool rewinding;
    tkw_entity ship; /* none in co-op */
} Game;

/* One player's input in co-op. It is all that the two machines tell each other. */
typedef struct Pad {
    int8_t x, y; /* up to FULL_TILT either way */
    bool fire, confirm;
} Pad;

typedef struct Player {
    tkw_entity ship;
    Pad pad;
    int wait; /* steps until a lost ship comes back */
} Player;

/* The service that only co-op has. Its ships take the place of Game's. */
typedef struct Crew {
    Player players[MOST_PLAYERS];
} Crew;

typedef struct Foe {
    int health, full_health, points, jewels;
    float size; /* of its explosion */
} Foe;

TKW_EXTERN(Host);
TKW_EXTERN(Game);
TKW_EXTERN(Pad);
TKW_EXTERN(Crew);
TKW_EXTERN(Foe);
TKW_EXTERN(Boss);
TKW_EXTERN(Bullet); /* an enemy's */
TKW_EXTERN(Shot);   /* the ship's */
TKW_EXTERN(Jewel);
TKW_EXTERN(Ship);
TKW_EXTERN(Shielded);
TKW_EXTERN(InPlay); /* it goes when a new game begins */
TKW_EXTERN(Notice);

/* game.c. An empty world becomes the title screen. It borrows `host`, and frees its .saved. */
bool add_game(tkw_world *world, Host *host);
Game *game_of(tkw_world *world);
bool is_coop(tkw_world *world);
void start_game(tkw_world *world);

/* verbose.c: prints what happens, for --verbose. */
void tell(tkw_world *world, const char *event);     /* from the simulation */
void tell_now(tkw_world *world, const char *event); /* from outside it */
void add_telling(tkw_world *world);

/* players.c: whose ship is whose. Alone, the player is number zero. */
tkw_entity ship_of(tkw_world *world, int number);
tkw_entity nearest_ship(tkw_world *world, tkw_point to); /* none if no ship is flying */
const Pad *pad_of(tkw_world *world, tkw_entity ship);    /* NULL unless it is a ship in co-op */

/* Each of these adds one file's images, prefabs, actions and systems. */
bool add_art(tkw_world *world, float detail);
void add_scenery(tkw_world *world);
void add_screens(tkw_world *world);
void add_time_travel(tkw_world *world);
void add_ship(tkw_world *world);
void add_enemies(tkw_world *world);
void add_waves(tkw_world *world);
void add_combat(tkw_world *world);
void add_effects(tkw_world *world);
void add_hud(tkw_world *world);

/* controls.c */
typedef enum Control { LEFT, RIGHT, UP, DOWN, FIRE, CONFIRM, REWIND, PAUSE, SAVE, LOAD } Control;
bool held(tkw_world *world, Control control);
bool pressed(tkw_world *world, Control control);
tkw_point steering(tkw_world *world, tkw_entity ship); /* no longer than 1 */
bool is_firing(tkw_world *world, tkw_entity ship);
Pad read_pad(tkw_world *world);
bool wants_to_quit(tkw_world *world);

/* things.c: short ways to make what is seen. */
tkw_render_target2d sprite(const char *image, float width, float height, float z);
tkw_render_target2d light(const char *image, float width, float height, float z, uint32_t rgb);
tkw_render_target2d writing(const char *text, float size, float z, uint32_t rgb);
tkw_render_target2d panel(float width, float height, float z, uint32_t rgb, float opacity);
tkw_entity place(tkw_world *world, float x, float y, tkw_render_target2d look);
tkw_entity make(tkw_world *world, const char *prefab, tkw_point at);
tkw_entity launch(tkw_world *world, const char *prefab, tkw_point at, float angle, float speed);
tkw_point position(tkw_world *world, tkw_entity entity);
float radius_of(tkw_world *world, tkw_entity entity);
float clamp(float value, float least, float most);

/* What the other files ask of each other. */
void start_waves(tkw_world *world);
void set_dial(tkw_world *world, int hour);
void launch_ship(tkw_world *world);
int best_score(const Game *game); /* of the games that have ended */
int multiplier(const Game *game);
void explode(tkw_world *world, tkw_point at, float size);
void show_points(tkw_world *world, tkw_point at, int points);
void set_mode(tkw_world *world, Mode mode);
bool is_prompt_ready(tkw_world *world);
void show_hud(tkw_world *world);
void show_notice(tkw_world *world, const char *text);

/* time_travel.c. The calls are for tkw_after_step. */
int spring_left(const Game *game);
void forget_the_past(tkw_world *world, void *unused);
void quick_save(tkw_world *world, void *unused);
void quick_load(tkw_world *world, void *unused);

/* pilot.c: plays by feeding the world keys. Call it before each step. A pilot starts as zeros. */
typedef struct Pilot {
    int number; /* of the player whose ship it flies */
    tkw_rng rng;
    int rewinding; /* steps for which it will go on holding the key */
    float bias;
} Pilot;

void fly(Pilot *pilot, tkw_world *world);

#endif
