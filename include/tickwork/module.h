/* For libraries that are built on Tickwork: a physics module, a file format, a scripting language.
 * The optional libraries use this header, with the rest of the public API, and nothing else.
 * See docs/modules.md.
 */
#ifndef TICKWORK_MODULE_H
#define TICKWORK_MODULE_H

#include <tickwork/action.h>
#include <tickwork/prefab.h>

/* Has the world's next failure go to `error` in place of the log, and no more go to either, so that
 * a library can report it in its own words. NULL ends that. It returns what to put back afterwards.
 * Callbacks' own failures are still logged. Inside any callback, and in a batch: allowed, but it
 * does nothing. */
TKW_API tkw_error *tkw_divert_errors(tkw_world *world, tkw_error *error);

/* A guard for a library's function that changes the world in a way that cannot be queued. `call` is
 * that function's name, for the message. Outside a batch it does nothing, and returns TKW_OK,
 * unless the running callback may only look at the world. In a batch: refused, with
 * TKW_ERROR_BUSY. */
TKW_API tkw_status tkw_refuse_in_batch(tkw_world *world, const char *call);

/* Calls `task` once with each number below `count`, on all of the world's threads and in any order,
 * and returns when all have ended. Give each task some tens of microseconds of work, and its own
 * place for its results. A task may make the calls that any batch may, and use the world's
 * allocator, but cannot get a component or queue a change. In a batch: allowed, and the tasks then
 * run on that thread. */
TKW_API void tkw_parallel(tkw_world *world, size_t count, void (*task)(size_t index, void *user),
                          void *user);

/* False if nothing would notice an event of this type now: no observer, inbox or waiting action. A
 * module can then spare itself the work of making such events. The answer is not simulation state,
 * so let nothing else depend on it. In a batch: allowed. */
TKW_API bool tkw_event_is_heard(tkw_world *world, const tkw_type *type);

/* A file's contents. Free .bytes, as a block of .room bytes, with the allocator that made it. */
typedef struct tkw_file {
    unsigned char *bytes; /* followed by a zero */
    size_t size, room;
} tkw_file;

/* Reads a whole file, whose path is UTF-8. Returns zero, or a value of errno: EFBIG past `limit`
 * bytes, and ENOMEM if the allocator refuses. Then there is nothing to free. In a batch: allowed.
 */
TKW_API int tkw_file_read(const char *path, size_t limit, const tkw_allocator *allocator,
                          tkw_file *file);

/* Writes beside the target, flushes to the disk, and renames. So after a failure or a crash the old
 * file is whole. A symbolic link is followed, and a file's permissions are kept. What is not a
 * regular file, such as a pipe, is written directly, and so is a stream such as /dev/stdout.
 * Returns zero, or a value of errno. In a batch: allowed. */
TKW_API int tkw_file_replace(const char *path, const void *bytes, size_t size);

/* Makes a live entity that has no components an instance of the prefab that `desc` describes, which
 * needs no name and is not added. It suits a loader that must have every handle before it builds.
 * After a failure, destroy the entity if it is still alive. In a batch: refused. */
TKW_API tkw_status tkw_prefab_apply(tkw_world *world, tkw_entity entity,
                                    const tkw_prefab_desc *desc);

/* Lists what tkw_prefab_values lists, but the values hold only until the prefab is replaced or
 * reverted, so it can be freed then. In a batch: allowed. */
TKW_API size_t tkw_prefab_peek(const tkw_world *world, const char *prefab, tkw_value *values,
                               size_t most);

/* Opens a mark, which either tkw_prefabs_keep or tkw_prefabs_revert must close. Marks can nest.
 * While one is open, the prefabs that are replaced stay in memory. In a batch: refused. */
TKW_API size_t tkw_prefabs_mark(tkw_world *world);

/* Closes the innermost mark, and keeps the prefabs that have been added since. In a batch: refused.
 */
TKW_API void tkw_prefabs_keep(tkw_world *world);

/* Closes the innermost mark, and takes away the prefabs that have been added since. Any that they
 * replaced get their names back. It is for a load that fails half way. In a batch: refused. */
TKW_API void tkw_prefabs_revert(tkw_world *world, size_t mark);

/* Logs and returns what tkw_prefab_add would refuse in an action, and adds nothing. In a batch:
 * refused. */
TKW_API tkw_status tkw_action_check(tkw_world *world, const tkw_action_desc *desc);

/* Puts an array of actions, which ends at TKW_ACTION_NONE, at the back of the world's own list: all
 * of them, or after a failure none. As in a prefab, the prefabs that they spawn can be added later.
 * In a batch: refused. */
TKW_API tkw_status tkw_act_all(tkw_world *world, const tkw_action_desc *descs);

#endif
