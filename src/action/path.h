/* What the scene library needs to know of actions. It is exported for that, and is not API. */
#ifndef TW_ACTION_PATH_H
#define TW_ACTION_PATH_H

#include <tickwork/action.h>

/* Where a tween's path leads. */
typedef struct tw_path_end {
    const tkw_field *field; /* NULL if `holder` has none of the name that `rest` begins with */
    size_t offset;
    const tkw_type *holder;
    const char *rest;
} tw_path_end;

/* Follows a path such as "corners[2].y" to a number. Returns what is wrong with it, or NULL. */
TKW_API const char *tkw_follow_path_(const tkw_type *type, const char *path, tw_path_end *end);

/* Logs what tkw_prefab_add would refuse in a description, and changes nothing that shows. */
TKW_API tkw_status tkw_action_check_(tkw_world *world, const tkw_action_desc *desc);

/* Puts an array of actions at the back of the world's list: all of them, or on failure none. */
TKW_API tkw_status tkw_world_script_(tkw_world *world, const tkw_action_desc *descs);

#endif
