/* Reading a save into an image: its envelope, and its parts. */
#include <inttypes.h>

#include "persist/format.h"
#include "persist/persist.h"
#include "world/report.h"

bool tw_decoder_has_memory(tw_decoder *decoder, bool got)
{
    if (got || decoder->in.failed) return !decoder->in.failed;
    return tw_fail_read(&decoder->in, tw_fail(decoder->loading.world, TKW_ERROR_MEMORY,
                                              "out of memory; nothing was changed"));
}

bool tw_decoder_finds(tw_decoder *decoder, bool sound, const char *otherwise)
{
    if (sound || decoder->in.failed) return !decoder->in.failed;
    return tw_fail_read(&decoder->in, tw_fail_damaged(decoder->loading.world, otherwise));
}

static tkw_status check_envelope(tkw_world *world, const unsigned char *bytes, size_t size)
{
    if (!size) return tw_fail(world, TKW_ERROR_DATA, "it is empty; use another copy");
    if (bytes[0] == '{')
        return tw_fail(world, TKW_ERROR_DATA,
                       "it is JSON, and not a Tickwork save; load a scene with tkw_scene_load");
    if (memcmp(bytes, TKW_SAVE_MAGIC, TW_MIN(size, TW_MAGIC_SIZE)) != 0)
        return tw_fail(world, TKW_ERROR_DATA,
                       size > 4 && memcmp(bytes + 1, "TKW", 3) == 0
                           ? "the save has been copied as text, which damaged it; copy it as binary"
                           : "it is not a Tickwork save");
    tkw_reader in = {.at = bytes, .left = size};
    tw_take_space(&in, TW_MAGIC_SIZE);
    const uint64_t version = tkw_take_u64(&in), whole = tkw_take_u64(&in);
    if (version > TW_FORMAT_VERSION)
        return tw_fail(world, TKW_ERROR_VERSION,
                       "the save is of format %" PRIu64 ", and this Tickwork reads up to %d; use a "
                       "newer one",
                       version, TW_FORMAT_VERSION);
    if (size < TW_HEADER_SIZE + TW_CHECKSUM_SIZE || size < whole)
        return tw_fail(world, TKW_ERROR_DATA,
                       "the save is cut short, after %zu bytes; use another copy", size);
    if (size > UINT32_MAX) return tw_fail(world, TKW_ERROR_LIMIT, "a save is less than 4 GiB");
    if (size > whole) return tw_fail_damaged(world, "it is longer than it says");
    uint64_t checksum;
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    return version && checksum == tw_save_checksum(version, bytes, size - sizeof checksum)
               ? TKW_OK
               : tw_fail_damaged(world, "its checksum is wrong");
}

void tw_decode_glossary(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tw_image *image = decoder->loading.image;
    for (uint32_t left = tw_take_count32(in, 5); left && !in->failed; left--)
        tw_decoder_has_memory(
            decoder, tw_glossary_add(&image->glossary->names, &image->allocator, tw_take_text(in)));
}

static void take_progress(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tw_progress *progress = &decoder->loading.image->progress;
    progress->steps = tkw_take_u64(in);
    progress->settles = tkw_take_u64(in);
    progress->stages = tkw_take_u64(in);
    progress->newborns = tkw_take_u64(in);
    progress->last_newborns = tkw_take_u64(in);
    progress->lent_bytes = tkw_take_u64(in);
    progress->has_pending = tw_take_u8(in);
    tw_decoder_finds(decoder, progress->newborns < (uint64_t)1 << 48, "its counts make no sense");
}

static void meet_unknown_part(tkw_reader *in, const char *name)
{
    static const char *const kinds[][2] = {{"tkw.state/", "system"},
                                           {"tkw.deadlines/", "delayed system"},
                                           {"tkw.events/", "inbox"},
                                           {"tkw.clock/", "clock"},
                                           {"tkw.service/", "service"},
                                           {"tkw.pairs/", "relation"},
                                           {"", "part"}};
    size_t kind = 0;
    while (!tw_after_prefix(name, kinds[kind][0]))
        kind++;
    tw_meet_unknown(in, kinds[kind][1], name + strlen(kinds[kind][0]), "add it");
}

/* NULL if it is to be left out, or the read has failed. */
static const tw_part *find_part(tw_decoder *decoder, const char *name, uint8_t flags,
                                tkw_reader contents)
{
    tkw_world *world = decoder->loading.world;
    const tw_part *part = tw_part_named(world, name);
    if (decoder->for_merge && flags & TW_TYPED) return NULL;
    if (!part) {
        const tw_stored_type *stored = flags & TW_TYPED ? tw_take_type(&contents) : NULL;
        const char *present = name;
        const tkw_status status = tw_make_named(world, &present, stored ? stored->store : NULL);
        if (status != TKW_ERROR_NAME)
            tw_fail_read(&decoder->in, status);
        else if (!(flags & TW_BLANK) && !decoder->for_merge)
            meet_unknown_part(&decoder->in, name);
        if (!status) part = tw_part_named(world, present);
    }
    if (part && part->local && (decoder->as_restore || (!part->type && !part->portable)))
        return NULL;
    return part && (part->portable || !decoder->for_merge) ? part : NULL;
}

/* Returns the image's part, or NULL if it is left out. */
static const tw_part *read_part(tw_decoder *decoder, const char *name, uint8_t flags,
                                tkw_reader contents)
{
    tkw_reader *in = &decoder->in;
    tw_loading *loading = &decoder->loading;
    const tw_part *like = find_part(decoder, name, flags, contents);
    if (!like ||
        !tw_decoder_finds(decoder, !tw_image_state(loading->image, like), "it has a part twice"))
        return NULL;
    tw_part *part = tw_image_add_part(loading->image, like);
    if (!tw_decoder_has_memory(decoder, part) || !part) return NULL;

    const tkw_status status =
        tw_part_read(part, part->state, &contents, &loading->image->allocator);
    if (!status) part->vacant = false;
    if (loading->status)
        tw_fail_read(in, loading->status);
    else if (tw_decoder_has_memory(decoder, status != TKW_ERROR_MEMORY) &&
             (status || contents.left))
        tw_fail_read(in, tw_fail(loading->world, status ? status : TKW_ERROR_DATA,
                                 "the part \"%.200s\" cannot be read: it is damaged, or this "
                                 "program stores it in another way",
                                 name));
    return part;
}

static void take_part(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tw_loading *loading = &decoder->loading;
    const char *name = tw_take_text(in);
    const uint8_t flags = tw_take_u8(in);
    tkw_reader contents = {.left = tw_take_u32(in), .loading = loading};
    contents.at = tw_take_space(in, contents.left);
    if (in->failed) return;
    loading->has_left_out = false;
    if (decoder->kept) loading->digest = (tw_digest){.next = contents.at};
    const tw_part *part = read_part(decoder, name, flags, contents);
    if (decoder->kept && !in->failed)
        tw_fail_read(in, tw_saved_parts_add(decoder->kept, name, flags & TW_TYPED, contents,
                                            loading->has_left_out ? NULL : part));
}

static tkw_status decode(tw_decoder *decoder)
{
    tkw_reader *in = &decoder->in;
    tkw_world *world = decoder->loading.world;
    tw_image *image = decoder->loading.image;
    tw_decode_types(decoder);
    tw_decode_glossary(decoder);
    take_progress(decoder);
    if (!in->failed) tw_decode_storage(decoder);
    if (decoder->kept) decoder->loading.skip_unknown = true; /* what a part loses is in its copy */
    for (uint32_t left = tw_take_count32(in, 10); left && !in->failed; left--)
        take_part(decoder);
    if (!tw_expect(in, !in->left) ||
        !tw_decoder_has_memory(decoder, tw_image_take_types(image, world)))
        return decoder->loading.status
                   ? decoder->loading.status
                   : tw_fail_damaged(world, "its contents do not fit their sizes");
    if (tw_fail_unknowns(world, &decoder->loading.unknowns)) return TKW_ERROR_NAME;
    tw_image_find_ranges(image);
    TW_FOR_MODULES (module, world, check) {
        const tkw_status status = module->check(world, image);
        if (status) return status;
    }
    image->filled = true;
    return decoder->kept ? tw_saved_parts_finish(decoder->kept, world) : TKW_OK;
}

void tw_decoder_release(tw_decoder *decoder)
{
    const tkw_world *world = decoder->loading.world;
    for (uint32_t i = 0; i < decoder->blocks.count; i++)
        tw_free(&world->allocator, decoder->blocks.at[i].start, decoder->blocks.at[i].size);
    TW_RELEASE(&world->allocator, decoder->blocks);
    tw_map_release(&decoder->sets, &world->allocator);
    TW_RELEASE(&world->allocator, decoder->types);
    tw_map_release(&decoder->injected, &world->allocator);
    TW_RELEASE(&world->allocator, decoder->loading.scratch);
    tw_map_release(&decoder->loading.unknowns.noted, &world->allocator);
}

static tkw_status decode_file(tkw_world *world, const void *bytes, size_t size, unsigned how,
                              tw_saved_parts *kept, tw_image **made)
{
    *made = NULL;
    tkw_status status = check_envelope(world, bytes, size);
    if (status) return status;
    tw_image *image = *made = tw_image_new_brief(world);
    if (!image || !tw_image_furnish(image))
        return tw_fail(world, TKW_ERROR_MEMORY, "out of memory; nothing was changed");
    world->begun = image->loaded = true;
    tw_decoder decoder = {.in = {.at = (const unsigned char *)bytes + TW_HEADER_SIZE,
                                 .left = size - TW_HEADER_SIZE - TW_CHECKSUM_SIZE,
                                 .loading = &decoder.loading},
                          .loading = {.world = world,
                                      .image = image,
                                      .file_size = size,
                                      .skip_unknown = how & TW_SKIP_UNKNOWN,
                                      .verbatim = how & TW_VERBATIM},
                          .as_restore = how & TW_AS_RESTORE,
                          .for_merge = how & TW_FOR_MERGE,
                          .adopts = how & TW_ADOPT_UNKNOWN || kept,
                          .kept = kept};
    tw_unknowns_init(&decoder.loading.unknowns, world);
    memcpy(&decoder.loading.version, (const unsigned char *)bytes + TW_MAGIC_SIZE,
           sizeof decoder.loading.version);
    status = decode(&decoder);
    tw_decoder_release(&decoder);
    return status;
}

tkw_status tw_decode(tkw_world *world, const void *bytes, size_t size, unsigned how,
                     tw_image **made)
{
    return decode_file(world, bytes, size, how, NULL, made);
}

void tw_abandon(tkw_world *world)
{
    TW_CALL_HOOK(world, abandoned, world);
}

tkw_status tw_load_keeping(tkw_world *world, const void *bytes, size_t size, unsigned how,
                           tw_saved_parts *kept)
{
    tw_image *image;
    tkw_status status = decode_file(world, bytes, size, how, kept, &image);
    const tw_local_fate locals = how & TW_JUST_SAVED   ? TW_LEAVE_LOCALS
                                 : how & TW_AS_RESTORE ? TW_CARRY_LOCALS
                                                       : TW_END_LOCALS;
    if (!status) status = tw_install(world, image, locals);
    if (status) tw_abandon(world);
    tw_image_free(image);
    return status;
}

tkw_status tw_load_bytes(tkw_world *world, const void *bytes, size_t size, unsigned how)
{
    return tw_load_keeping(world, bytes, size, how, NULL);
}
