/* Reading a save's types, and finding the world's for them. */
#include "fields/describe.h"
#include "fields/own.h"
#include "persist/adopt.h"
#include "persist/format.h"
#include "world/report.h"
#include "world/store.h"

/* The fewest bytes that each can take in a file. */
enum { TYPE_BYTES = 25, CONSTANT_BYTES = 13, FIELD_BYTES = 21 };

static void *take_block(tw_decoder *decoder, size_t size)
{
    const tkw_allocator *allocator = &decoder->loading.world->allocator;
    if (decoder->in.failed) return NULL;
    void *block =
        TW_MAKE_ROOM(allocator, decoder->blocks) ? tw_alloc_zeroed(allocator, size) : NULL;
    if (tw_decoder_has_memory(decoder, block)) TW_PUSH(decoder->blocks, ((tw_slab){block, size}));
    return block;
}

static tkw_type *take_type(tw_decoder *decoder, int depth);

static void take_field(tw_decoder *decoder, tkw_field *field, int depth)
{
    tkw_reader *in = &decoder->in;
    field->name = tw_take_text(in);
    field->offset = tw_take_u32(in);
    field->size = tw_take_u32(in);
    field->kind = (tkw_kind)tw_take_u8(in);
    field->meaning = (tkw_meaning)tw_take_u8(in);
    const uint8_t flags = tw_take_u8(in);
    field->growable = flags & TW_GROWABLE;
    field->source = tw_take_text(in);
    if (flags & TW_HAS_TYPE) field->type = take_type(decoder, depth + 1);
}

static tkw_type *take_type(tw_decoder *decoder, int depth)
{
    tkw_reader *in = &decoder->in;
    tw_decoder_finds(decoder, depth <= TW_MOST_NESTING, "a type is nested more than 16 deep");
    tkw_type *type = take_block(decoder, sizeof *type);
    if (!type) return NULL;
    type->name = tw_take_text(in);
    type->version = tw_take_u32(in);
    type->size = tw_take_u32(in);
    type->align = tw_take_u32(in);

    size_t count = tw_take_count32(in, CONSTANT_BYTES);
    tkw_constant *constants = count ? take_block(decoder, (count + 1) * sizeof *constants) : NULL;
    for (size_t i = 0; constants && i < count; i++) {
        constants[i].name = tw_take_text(in);
        constants[i].value = (int64_t)tkw_take_u64(in);
    }
    count = tw_take_count32(in, FIELD_BYTES);
    tw_decoder_finds(decoder, count <= TW_MOST_FIELDS, "a type has more than 4096 fields");
    tkw_field *fields = count ? take_block(decoder, (count + 1) * sizeof *fields) : NULL;
    for (size_t i = 0; fields && i < count; i++)
        take_field(decoder, &fields[i], depth);
    type->constants = constants;
    type->fields = fields;
    return type;
}

/* A call that ran out of memory can have left a store half made. So the modules are asked even
 * about one that is there, and one that is not set up is finished first. */
static void find_store(tw_decoder *decoder, tw_stored_type *stored, uint8_t flags)
{
    tkw_world *world = decoder->loading.world;
    const char *name = stored->type->name;
    tkw_status status = tw_make_named(world, &name, NULL);
    if (status != TKW_ERROR_NAME && !tw_fail_read(&decoder->in, status)) return;
    tw_store *store = tw_store_known_as(world, stored->type->name);
    if (!store && !status) store = tw_store_named(world, name);
    const bool is_local = flags & TW_LOCAL_TYPE, is_needless = !status && !name;
    stored->expendable = !store && (is_needless || (is_local && !decoder->kept));

    /* A name in "tkw." that no module knows is an optional library's. Only a tool goes without that
     * library's code. */
    const bool is_foreign =
        !tw_after_prefix(stored->type->name, "tkw.") || (status == TKW_ERROR_NAME && decoder->kept);
    status =
        store && !store->is_set_up ? tw_store_like(world, "loading", store->type, &store) : TKW_OK;
    const bool may_adopt = store ? !decoder->loading.verbatim : decoder->adopts && is_foreign;
    if (!status && may_adopt && !stored->expendable)
        status = tw_adopt(world, stored->type, &decoder->injected, &store);
    stored->expendable |= !store && is_local;
    if (store && store->type->relation != stored->type->relation) store = NULL;
    if (store && store->local && decoder->as_restore) {
        stored->expendable = true;
        store = NULL;
    }
    if (tw_fail_read(&decoder->in, status)) stored->store = store;
}

static bool is_renamed(const tw_stored_type *stored)
{
    return strcmp(stored->type->name, stored->store->type->name) != 0;
}

/* A store goes to the first type that has its present name, or else the first with an old one. */
static void claim_store(tw_decoder *decoder, tw_stored_type *stored, uint8_t flags)
{
    tw_image *image = decoder->loading.image;
    const tw_store *store = stored->store;
    tw_image_type *type = &image->types->all.at[store->index];
    if (!type->absent || (decoder->for_merge && store->hidden && !store->portable)) {
        stored->expendable = type->absent;
        stored->store = NULL;
        return;
    }
    type->absent = false;
    type->common_in_newborns = flags & TW_COMMON_IN_NEWBORNS;
    if (!store->size && !store->local && flags & TW_SPLITS_STORAGE && !stored->type->size)
        type->key = store->name_hash;
    stored->same = tw_same_layout(store->type, stored->type);

    /* A migration has shared references bound again, which a local type must not cause. */
    image->migrated |= !store->local && (!stored->same || is_renamed(stored));
    decoder->reshuffles |=
        flags & TW_SPLITS_STORAGE ? !type->key || is_renamed(stored) : type->key != 0;
}

const uint8_t *tw_decode_bare_types(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tkw_world *world = decoder->loading.world;
    const uint32_t count = tw_take_count32(in, TYPE_BYTES + 1);
    tw_decoder_has_memory(decoder, TW_EXTEND(&world->allocator, decoder->types, count));
    if (decoder->adopts)
        tw_decoder_has_memory(decoder, tw_list_injected_types(world, &decoder->injected));
    uint8_t *flags = take_block(decoder, (size_t)count + 1);
    for (uint32_t i = 0; i < count && !in->failed; i++) {
        tw_stored_type *stored = &decoder->types.at[i];
        flags[i] = tw_take_u8(in);
        const uint8_t traits = flags[i] & TW_RELATION_TYPE ? tw_take_u8(in) : 0;
        tkw_type *type = take_type(decoder, 0);
        if (type) tw_set_relation_traits(type, traits);
        stored->type = type;
        if (!type || in->failed ||
            !tw_decoder_finds(decoder, tw_type_is_sound(stored->type, &(tkw_error){0}),
                              "a type makes no sense"))
            break;
        stored->grows = tw_type_owns(stored->type);
        find_store(decoder, stored, flags[i]);
    }
    decoder->loading.types = decoder->types.at;
    decoder->loading.type_count = in->failed ? 0 : count;
    return flags;
}

void tw_decode_types(tw_decoder *decoder)
{
    const tw_loading *loading = &decoder->loading;
    const uint8_t *flags = tw_decode_bare_types(decoder);
    const uint32_t count = loading->type_count;
    if (decoder->in.failed ||
        !tw_decoder_has_memory(decoder, tw_image_take_types(loading->image, loading->world)))
        return;
    for (int renamed = 0; renamed < 2; renamed++)
        for (uint32_t i = 0; i < count; i++)
            if (decoder->types.at[i].store && is_renamed(&decoder->types.at[i]) == renamed)
                claim_store(decoder, &decoder->types.at[i], flags[i]);
}
