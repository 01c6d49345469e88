/* A reader's beginning and end: from the bytes of a file to a tree. */
#include <tickwork/save.h>

#include "scene/reader.h"

bool tws_open_reader(tws_reader *reader, tws_call *call, const char *source, const void *bytes,
                     size_t size)
{
    const tw_arena arena = {.allocator = tkw_world_allocator(call->world)};
    *reader = (tws_reader){
        .world = call->world, .call = call, .source = source, .lasting = arena, .scratch = arena};
    if (size > TWS_MOST_TEXT)
        return tws_fail_at(reader, TWS_NONE, TKW_ERROR_LIMIT,
                           "it is larger than %d MiB; split the scene", TWS_MOST_TEXT >> 20);
    if (size >= sizeof TKW_SAVE_MAGIC &&
        memcmp(bytes, TKW_SAVE_MAGIC, sizeof TKW_SAVE_MAGIC - 1) == 0)
        return tws_fail_at(reader, TWS_NONE, TKW_ERROR_DATA,
                           "it is a save, and not a scene; load it with tkw_load");
    return tws_decode(reader, (twj_span){bytes, size});
}

bool tws_parse(tws_reader *reader)
{
    twj_fault fault;
    reader->root.json = twj_parse(reader->text, tkw_world_allocator(reader->world), &fault);
    if (reader->root.json) return true;
    if (fault.status == TKW_ERROR_MEMORY) return tws_fail_memory(reader);
    return tws_fail_at(reader, fault.offset, fault.status, "%s", fault.cause);
}

static void ignore_message(tkw_status status, const char *message, void *user)
{
    (void)status, (void)message, (void)user;
}

tkw_world *tws_trial_world(tws_reader *reader)
{
    const tkw_world_desc desc = {.allocator = *tkw_world_allocator(reader->world),
                                 .log = ignore_message};
    if (!reader->trial && !(reader->trial = tkw_world_new(&desc))) tws_fail_memory(reader);
    return reader->trial;
}

void tws_close_reader(tws_reader *reader)
{
    if (reader->trial) tkw_world_free(reader->trial);
    json_decref(reader->root.json);
    json_decref(reader->type_names);
    json_decref(reader->clocks);
    json_decref(reader->names);
    json_decref(reader->ids);
    tw_arena_release(&reader->lasting);
    tw_arena_release(&reader->scratch);
}
