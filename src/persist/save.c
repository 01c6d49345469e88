/* Saving and loading: files, buffers and errors. */
#include <errno.h>
#include <stdio.h>

#include "base/file.h"
#include "persist/format.h"
#include "persist/persist.h"
#include "schedule/schedule.h"
#include "world/report.h"

/* The end of a long path says more than its start. */
static void name_subject(char subject[TW_SUBJECT_SIZE], const char *call, const char *path)
{
    size_t skipped = path && strlen(path) > 200 ? strlen(path) - 200 : 0;
    while (skipped && (path[skipped] & 0xc0) == 0x80)
        skipped++;
    (void)snprintf(subject, TW_SUBJECT_SIZE, "%s%s", skipped ? "..." : "",
                   path && *path ? path + skipped : call);
}

/* A call's messages begin with its file, and go to its error if it has one. `outer` is for `end`.
 */
static tkw_status begin(tkw_world *world, const char *call, const char *path, tkw_error *error,
                        tkw_error **outer)
{
    if (error) *error = (tkw_error){0};
    const tkw_status status = tw_refuse_in_callback(world, call);
    if (status && error)
        (void)snprintf(error->message, sizeof error->message, "%s: refused inside a callback",
                       call);
    if (status) return error ? error->status = status : status;

    name_subject(world->persist->subject, call, path);
    *outer = tkw_divert_errors(world, error);
    world->subject = world->persist->subject;
    return TKW_OK;
}

static void end(tkw_world *world, tkw_error *outer)
{
    tkw_divert_errors(world, outer);
    world->subject = NULL;
}

static tkw_status explain_file(tkw_error *error, const char *verb, int cause)
{
    if (cause == ENOMEM)
        return (*error = (tkw_error){.status = TKW_ERROR_MEMORY, .message = "out of memory"})
            .status;
    (void)snprintf(error->message, sizeof error->message, "cannot %s it: %s", verb,
                   strerror(cause));
    return error->status = TKW_ERROR_FILE;
}

/* `allocator` is for a buffer that has none yet. */
static tkw_status save_image(const tw_image *image, const char *path, tkw_buffer *buffer,
                             const tkw_allocator *allocator, tkw_error *error)
{
    tkw_buffer own = {0};
    if (!buffer) buffer = &own;
    if (!buffer->bytes) *buffer = (tkw_buffer){.allocator = *allocator};
    tkw_writer out = {
        .allocator = &buffer->allocator,
        .bytes = {.at = (unsigned char *)buffer->bytes, .room = (uint32_t)buffer->room}};
    tkw_status status = tw_encode_alone(image, &out, error);
    buffer->bytes = (char *)out.bytes.at;
    buffer->size = status ? 0 : out.bytes.count;
    buffer->room = out.bytes.room;
    const int cause = status || !path ? 0 : tkw_file_replace(path, own.bytes, own.size);
    if (cause) status = explain_file(error, "write", cause);
    tkw_buffer_free(&own);
    return status;
}

static tkw_status save(tkw_world *world, const tkw_save_desc *desc)
{
    if (!desc || !desc->path == !desc->buffer || (desc->count && !desc->entities))
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "give a .path or a .buffer but not both, and with a .count the .entities");
    const bool some = desc->query || desc->entities;
    if (!some && tw_refuse_to_lose_parts(world)) return TKW_ERROR_NAME;
    tw_image *image;
    TW_CALL_HOOK(world, saving, world);
    const unsigned how =
        (some ? TW_PORTABLE : TW_BORROWING) | (desc->shared_only ? 0U : TW_SAVED_LOCALS);
    tkw_status status = tw_capture(world, "copying the world", how, &image);
    if (!status && some) status = tw_extract(world, image, desc);
    tkw_error error;
    if (!status && save_image(image, desc->path, desc->buffer, &world->allocator, &error))
        status = tw_fail(world, error.status, "%s", error.message);
    tw_image_free(image);
    return status;
}

tkw_status tkw_snapshot_save(const tkw_snapshot *snapshot, const tkw_snapshot_save_desc *desc,
                             tkw_error *error)
{
    tkw_error failure = {
        .status = TKW_ERROR_ARGUMENT,
        .message = "give a snapshot that is not empty, and a .path or a .buffer but not both; "
                   "an .allocator needs both .alloc and .free"};
    if (desc && desc->buffer) desc->buffer->size = 0;
    if (snapshot && snapshot->filled && desc && !desc->path != !desc->buffer &&
        !desc->allocator.alloc == !desc->allocator.free)
        failure.status =
            save_image(snapshot, desc->path, desc->buffer,
                       desc->allocator.alloc ? &desc->allocator : &tw_system_allocator, &failure);
    if (error) *error = (tkw_error){.status = failure.status};
    if (error && failure.status) {
        char subject[TW_SUBJECT_SIZE];
        name_subject(subject, "tkw_snapshot_save", desc ? desc->path : NULL);
        (void)snprintf(error->message, sizeof error->message, "%s: %.370s", subject,
                       failure.message);
    }
    return failure.status;
}

tkw_status tkw_save_with(tkw_world *world, const tkw_save_desc *desc, tkw_error *error)
{
    if (desc && desc->buffer) desc->buffer->size = 0;
    tkw_error *outer = NULL;
    tkw_status status = begin(world, "tkw_save", desc ? desc->path : NULL, error, &outer);
    if (status) return status;
    status = save(world, desc);
    end(world, outer);
    return status;
}

tkw_status tkw_save(tkw_world *world, const char *path, tkw_error *error)
{
    return tkw_save_with(world, &(tkw_save_desc){.path = path}, error);
}

static tkw_status replace_state(tkw_world *world, const void *bytes, size_t size, unsigned how,
                                bool keeps_parts)
{
    tw_saved_parts parts = {0};
    const tkw_status status = tw_load_keeping(world, bytes, size, how, keeps_parts ? &parts : NULL);
    if (!status) tw_swap_bytes(&parts, &world->persist->saved_parts, sizeof parts);
    tw_saved_parts_release(&parts, &world->allocator);
    return status;
}

static tkw_status load_bytes(tkw_world *world, const void *bytes, size_t size,
                             const tkw_load_desc *desc)
{
    const unsigned how = (desc->skip_unknown ? TW_SKIP_UNKNOWN : 0U) |
                         (desc->adopt_unknown ? TW_ADOPT_UNKNOWN : 0U) |
                         (desc->as_restore ? TW_AS_RESTORE : 0U);
    if (!desc->merge) return replace_state(world, bytes, size, how, desc->keep_unknown);
    tw_image *image;
    tkw_status status = tw_decode(world, bytes, size, how | TW_FOR_MERGE, &image);
    tw_abandon(world);
    if (!status) status = tw_merge(world, image, desc);
    tw_image_free(image);
    return status;
}

static tkw_status load(tkw_world *world, const tkw_load_desc *desc)
{
    if (!desc || !desc->path == !desc->bytes || (desc->merged && !desc->merge))
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "give a .path or .bytes but not both, and with .merged set .merge");
    if (desc->merge && desc->keep_unknown)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "a merge takes no parts, so set .adopt_unknown in place of .keep_unknown");
    if (desc->as_restore && (desc->merge || desc->keep_unknown))
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       ".as_restore goes with neither .merge nor .keep_unknown");
    if (desc->bytes) return load_bytes(world, desc->bytes, desc->size, desc);
    tw_bytes file;
    const int error = tw_file_read(desc->path, UINT32_MAX, &world->allocator, &file);
    if (error == EFBIG) return tw_fail(world, TKW_ERROR_LIMIT, "a save is less than 4 GiB");
    tkw_error failure;
    if (error) return tw_fail(world, explain_file(&failure, "read", error), "%s", failure.message);
    const tkw_status status = load_bytes(world, file.at, file.count, desc);
    TW_RELEASE(&world->allocator, file);
    return status;
}

tkw_status tkw_load_with(tkw_world *world, const tkw_load_desc *desc, tkw_error *error)
{
    tkw_error *outer = NULL;
    tkw_status status = begin(world, "tkw_load", desc ? desc->path : NULL, error, &outer);
    if (status) return status;
    status = load(world, desc);
    end(world, outer);
    if (status || desc->merge) return status;
    if (!desc->as_restore) world->schedule->frontier = 0;
    tw_announce_restore(world);
    if (!desc->as_restore) TW_CALL_HOOK(world, loaded, world);
    return TKW_OK;
}

tkw_status tkw_load(tkw_world *world, const char *path, tkw_error *error)
{
    return tkw_load_with(world, &(tkw_load_desc){.path = path}, error);
}
