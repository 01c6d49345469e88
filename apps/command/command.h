/* What the files of the tickwork command share. */
#ifndef COMMAND_H
#define COMMAND_H

#include <tickwork/2d.h>
#include <tickwork/scene.h>

/* The exit statuses. */
enum { SUCCEEDED = 0, FAILED = 1, BAD_USAGE = 2, INTERRUPTED = 130 };

/* Those of "diff", which are as diff(1) has them. */
enum { DIFFERENT = 1, TROUBLE = 2 };

typedef enum verb { RUN, CHECK, DRAW, QUERY, DIFF, DUMP, PARTS, INSPECT, HELP, VERSION } verb;

typedef struct options {
    verb verb;
    const char *file;
    const char *second; /* the search of "query", or the other file of "diff" or "draw" */
    bool headless, hash, inspect, json, disabled;
    int64_t steps; /* negative: until the run is ended */
    tkw_time delta;
    int threads;
    int port; /* the inspector's. Zero: any */
    const char *dump, *save, *png;
} options;

/* A world that has been loaded, and how far it has been run. */
typedef struct session {
    const options *options;
    tkw_world *world;
    bool is_save, is_map;
    bool failed; /* the world has logged a failure */
    int64_t steps;
} session;

/* Prints a line to stderr, and returns false. */
#ifdef __GNUC__
__attribute__((format(printf, 1, 2)))
#endif
bool complain(const char *format, ...);

/* Returns the block. If that is NULL, it says so and ends the program. */
void *need_memory(void *block);

/* Each of these that returns false has said why. */
bool options_parse(options *chosen, int argc, char **argv);
void options_print_help(void);

/* The session must not move, and its world is the caller's to free, after a failure too. */
bool session_load(session *run);
bool session_run(session *run);
bool session_run_in_window(session *run);

/* The commands that only look at a file, which may be any program's save. Each returns the exit
 * status. */
int query_print(const session *run);
int diff_print(const session *first);
int dump_print(const session *run);
bool has_own_types(const tkw_world *world); /* which are not built in, so a dump declares them */
int parts_print(const session *run);
int inspect_file(const session *run); /* until it is interrupted */

int draw_map(const session *run);

/* A world with all that is built in, or NULL on failure. */
tkw_world *new_world(const tkw_world_desc *desc);

/* Whether a file is a map from Tiled. `text` ends at a zero. */
bool is_map(const char *path, const char *text);
bool maps_add(tkw_world *world);
bool map_load(const session *run, const void *text, size_t size);

/* The world's first level, and the corners of its picture. False if it has none. */
bool map_find(tkw_world *world, tkw_entity *entity, tkw_bounds *bounds);

/* What tkw_world_types lists. The caller frees it. */
const tkw_type **types_of(const tkw_world *world, size_t *count);

/* What tkw_saved_parts lists. The caller frees it. */
tkw_saved_part *parts_of(const tkw_world *world, size_t *count);

/* These three do nothing without --inspect. The second says whether a headless run may step now,
 * and otherwise waits a little. */
bool inspector_start(const session *run);
bool inspector_lets_step(const session *run);
void inspector_stop(const session *run);

/* Takes the next step, if one is wanted. False once the run is over. */
bool session_step(session *run);
bool was_interrupted(void);

/* Says so if there is nothing to draw in `what`. */
void explain_emptiness(const session *run, const char *what);

/* Whether writing to one of these paths would overwrite the other. "-" is stdout. */
bool is_same_output(const char *a, const char *b);

bool outputs_check(const options *chosen);
bool outputs_write(const session *run);

/* A line on a terminal, once the run has taken a while. Erase it before printing anything else. */
void progress_begin(void);
void progress_show(int64_t done, int64_t total);
void progress_erase(void);

/* The length of the part of a path that ends at its last slash. */
size_t folder_length(const char *path);

enum { LONGEST_PATH = 4096 };

/* What a save needs of the scene that it came from. Prefabs and images are definitions, which a
 * program makes before it loads a save, and for this program they are the scene's. */
typedef struct origin {
    char path[LONGEST_PATH]; /* absolute, or empty */
    char *text;              /* the scene, if it has prefabs */
    size_t length;
} origin;

/* Adds it as a part that the hash ignores, so other programs load such a save without it. NULL on
 * failure. */
origin *origin_add(tkw_world *world);
bool origin_keep_text(origin *kept, const void *text, size_t length,
                      const tkw_allocator *allocator);

#endif
