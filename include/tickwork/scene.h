/* JSON scenes: entities and prefabs as text that people write. docs/scenes.md has the format.
 *
 * This is the library tickwork-scene. A scene can name the types that are registered, and those
 * that it declares. Each call that takes an `error` puts a failure there, or if that is NULL in the
 * world's log, and is refused in a batch. Paths and text are UTF-8.
 */
#ifndef TICKWORK_SCENE_H
#define TICKWORK_SCENE_H

#include <stdio.h>
#include <tickwork/type.h>

/* What a scene comes to. The entities include the children of prefabs' instances. */
typedef struct tkw_scene_size {
    size_t entities, prefabs;
} tkw_scene_size;

/* The scene that tkw_scene_load reads, and how. */
typedef struct tkw_scene_desc {
    const char *path; /* the file; or with .text, only what messages call it */
    const void *text;
    size_t length;        /* of .text in bytes. Zero: it ends at a zero */
    bool check_only;      /* find any fault, but add nothing */
    bool replace_prefabs; /* its prefabs take the place of the world's with the same names */
    tkw_scene_size *size; /* filled in on success, unless NULL */
    tkw_entity *first;    /* receives the handle of its first entity on success, unless NULL */
} tkw_scene_desc;

/* Adds a scene's prefabs and entities to those that the world has. The whole scene is checked
 * first, so a fault in it leaves the world, and its hash, as they were. If memory runs out after
 * that, or a hook causes a failure, what had been added is destroyed. A failure goes to `error`, or
 * if that is NULL to the log. The entities are shared, so a local callback can only check a scene.
 * In a batch: refused. */
TKW_API tkw_status tkw_scene_load(tkw_world *world, const tkw_scene_desc *desc, tkw_error *error);

/* Where tkw_scene_dump writes. Set one of .path, .file and .buffer. */
typedef struct tkw_dump_desc {
    const char *path; /* replaced whole or not at all */
    FILE *file;       /* written and flushed */
    tkw_buffer *buffer;
    bool prefabs; /* write the world's prefabs too */

    /* Declare the world's types, so that the dump loads into a world that has none of the program's
     * code. Its actions then call no action type, and use none of the program's clocks. */
    bool declare_types;
} tkw_dump_desc;

/* Writes every shared entity and pair as a scene, in which each component lists all its fields.
 * Local types are left out unless they are .saved. A failure goes to `error`, or if that is NULL to
 * the log. In a batch: refused. */
TKW_API tkw_status tkw_scene_dump(tkw_world *world, const tkw_dump_desc *desc, tkw_error *error);

/* Writes one value as a line of JSON, as in a scene. `field` is NULL for the whole value, or a path
 * such as "bounds.min[1]". An entity with no name is {"index": 7, "generation": 1}. A failure goes
 * to `error`, or if that is NULL to the log. In a batch: refused. */
TKW_API tkw_status tkw_to_json(tkw_world *world, const tkw_type *type, const void *value,
                               const char *field, tkw_buffer *json, tkw_error *error);

/* Sets an entity's component, or one field of it, from JSON such as tkw_to_json writes. It is one
 * tkw_set. What `json` leaves out keeps its value, or has its default if the entity lacks the
 * component. A failure goes to `error`, or if that is NULL to the log. In a batch: refused. */
TKW_API tkw_status tkw_set_json(tkw_world *world, tkw_entity entity, const tkw_type *type,
                                const char *field, const char *json, tkw_error *error);

/* Gets the value that tkw_from_json has read, which holds for the call. */
typedef tkw_status tkw_value_use(const void *value, void *user);

/* Reads a value, or one field of it, as tkw_set_json does, and gives it to `use` to store. What
 * `json` leaves out is as in `base`, or with NULL has its default. A failure, in `use` too, goes to
 * `error`, or if that is NULL to the log. In a batch: refused. */
TKW_API tkw_status tkw_from_json(tkw_world *world, const tkw_type *type, const void *base,
                                 const char *field, const char *json, tkw_value_use *use,
                                 void *user, tkw_error *error);

/* Reads a duration as scenes have it: "1.5", "250ms", "1/60 s", "never". False if it is not one.
 * In a batch: allowed. */
TKW_API bool tkw_parse_duration(const char *text, tkw_time *duration);

/* Writes the path of a file that the scene at `scene_path` names. A relative `name` is taken from
 * the scene's folder, and a backslash in it is a slash. Like snprintf, it returns the whole length,
 * and `size` may be zero. In a batch: allowed. */
TKW_API size_t tkw_scene_resolve(const char *scene_path, const char *name, char *path, size_t size);

#endif
