/* The whole world: as a scene, as a save, and as its hash. */
#include <inttypes.h>
#include <tickwork/scene.h>

#include "inspect/inspector.h"

static void send_buffer(twi_request *request, tkw_buffer *buffer, const tkw_error *error)
{
    twi_append(&request->reply, buffer->bytes, buffer->size);
    tkw_buffer_free(buffer);
    if (error->status) twi_refuse_for(request, error->status, error);
}

void twi_get_scene(twi_inspector *inspector, twi_request *request)
{
    tkw_buffer buffer = {0};
    tkw_error error;
    uint32_t declares = 0;
    if (!twi_number_parameter(request, "types", 0, 1, &declares)) return;
    (void)tkw_scene_dump(
        inspector->world,
        &(tkw_dump_desc){.buffer = &buffer, .prefabs = declares, .declare_types = declares},
        &error);
    send_buffer(request, &buffer, &error);
}

void twi_get_save(twi_inspector *inspector, twi_request *request)
{
    tkw_buffer buffer = {0};
    tkw_error error;
    (void)tkw_save_with(inspector->world, &(tkw_save_desc){.buffer = &buffer}, &error);
    request->type = "application/octet-stream";
    send_buffer(request, &buffer, &error);
}

void twi_get_hash(twi_inspector *inspector, twi_request *request)
{
    char hash[20];
    snprintf(hash, sizeof hash, "%016" PRIx64, tkw_hash(inspector->world));
    json_t *json = json_object();
    twi_set(&json, "step", twi_count(tkw_steps(inspector->world)));
    twi_set(&json, "hash", twi_string(hash));
    twi_reply(request, json);
}
