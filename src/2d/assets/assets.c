#include "2d/assets/assets.h"

#include "base/hash.h"
#include "json/token.h"

/* An image, a font, or why a path gave neither. */
typedef struct asset {
    tw2_image image;
    tw2_font font;
    tkw_error failure;
} asset;

struct tw2_assets {
    tw2_resource resource;
    char *folder;
    tw_map images, fonts; /* from a name's hash */
    tw_map told;          /* what the log has heard of */
    tw2_line line;
    bool has_failures; /* among the images and fonts, since the folder was last set */
};

static void free_asset(const tw2_assets *assets, asset *loaded)
{
    if (!loaded) return;
    tw2_image_release(&loaded->image, assets->resource.allocator);
    tw2_font_release(&loaded->font, assets->resource.allocator);
    tw_free(assets->resource.allocator, loaded, sizeof *loaded);
}

static void free_all(const tw2_assets *assets, tw_map *map)
{
    for (uint32_t i = 0; map->slots && i <= map->mask; i++)
        if (map->slots[i].key) free_asset(assets, map->slots[i].pointer);
    tw_map_release(map, assets->resource.allocator);
}

static void release_assets(void *resource)
{
    tw2_assets *assets = resource;
    free_all(assets, &assets->images);
    free_all(assets, &assets->fonts);
    tw_map_release(&assets->told, assets->resource.allocator);
    tw_string_free(assets->resource.allocator, assets->folder);
    TW_RELEASE(assets->resource.allocator, assets->line.glyphs);
}

tw2_assets *tw2_assets_of(tkw_world *world, tkw_error *error)
{
    static const tw2_resource_kind kind = {
        {.name = "tkw.Assets"}, sizeof(tw2_assets), release_assets};
    return tw2_resource_need(world, &kind, error);
}

static bool is_sheet(const char *path, const tw_bytes *file)
{
    const char *text = (const char *)file->at, *dot = strrchr(path, '.');
    if (strncmp(text, "\x89PNG", 4) == 0) return false;
    return (dot && strcmp(dot, ".json") == 0) ||
           twj_token_at((twj_span){text, file->count}, 0).kind == '{';
}

static void locate(const tw2_assets *assets, const tkw_image_desc *desc, char *path)
{
    tw2_join_path(path, assets->folder, assets->folder ? strlen(assets->folder) : 0,
                  desc->path ? desc->path : desc->name);
}

static tkw_status read_image(const tw2_assets *assets, const tkw_image_desc *desc, tw2_image *image,
                             tkw_error *error)
{
    tkw_world *world = assets->resource.world;
    char path[TW2_LONGEST_PATH + 1];
    locate(assets, desc, path);
    tw_bytes file;
    tkw_status status = tw2_read(world, "image", path, &file, error);
    if (status) return status;
    if (!is_sheet(path, &file))
        status = tw2_png_decode(world, image, path, &file, error);
    else if (desc->frame_width || desc->frame_height || desc->frame_time)
        status = tw2_fail(world, error, TKW_ERROR_ARGUMENT,
                          "%s: a sheet has its own frames; leave their size and time zero", path);
    else
        status = tw2_sheet_decode(world, image, path, &file, error);
    TW_RELEASE(assets->resource.allocator, file);
    return status;
}

static tkw_status copy_image(tkw_world *world, const tkw_image_desc *desc, tw2_image *image,
                             tkw_error *error)
{
    const tkw_status status =
        tw2_image_begin(world, image, desc->name, desc->width, desc->height, error);
    if (status) return status;
    memcpy(image->pixels, desc->pixels, 4 * (size_t)desc->width * (size_t)desc->height);
    tw2_image_finish(image);
    return TKW_OK;
}

typedef tkw_status loader(const tw2_assets *assets, const tkw_image_desc *desc, asset *loaded);

static tkw_status load_image(const tw2_assets *assets, const tkw_image_desc *desc, asset *loaded)
{
    tkw_world *world = assets->resource.world;
    tw2_image *image = &loaded->image;
    tkw_error *error = &loaded->failure;
    tkw_status status = desc->pixels ? copy_image(world, desc, image, error)
                                     : read_image(assets, desc, image, error);
    if (!status && !image->frames.count) status = tw2_image_cut(world, image, desc, error);
    for (const tkw_frame_tag *tag = desc->tags; !status && tag && tag->name; tag++)
        status = tw2_image_tag(world, image, desc->name, tag, error);
    if (status) tw2_image_release(image, assets->resource.allocator);
    return status;
}

static tkw_status load_font(const tw2_assets *assets, const tkw_image_desc *desc, asset *loaded)
{
    char path[TW2_LONGEST_PATH + 1];
    locate(assets, desc, path);
    return tw2_font_load(assets->resource.world, &loaded->font, path, &loaded->failure);
}

/* NULL on failure, with the cause in `failure`. One that `keeps_failure` is not read again. */
static asset *load(tw2_assets *assets, tw_map *map, loader *read, const tkw_image_desc *desc,
                   bool keeps_failure, tkw_error *failure)
{
    const tkw_allocator *allocator = assets->resource.allocator;
    asset *loaded =
        tw_map_reserve(map, allocator, 1) ? tw_alloc_zeroed(allocator, sizeof *loaded) : NULL;
    if (!loaded) {
        tw2_fail_memory(assets->resource.world, failure, desc->name);
        return NULL;
    }
    const tkw_status status = read(assets, desc, loaded);
    *failure = loaded->failure;
    if (status && (!keeps_failure || status == TKW_ERROR_MEMORY)) {
        free_asset(assets, loaded);
        return NULL;
    }
    tw_slot *slot = tw_map_put(map, tw_hash_name(desc->name));
    free_asset(assets, slot->pointer);
    slot->pointer = loaded;
    assets->has_failures |= status != TKW_OK;
    return status ? NULL : loaded;
}

static tkw_status add(tkw_world *world, const tkw_image_desc *desc, loader *read, tkw_error *error)
{
    tkw_error failure = {0};
    tw2_assets *assets = tw2_assets_of(world, &failure);
    if (assets)
        load(assets, read == load_font ? &assets->fonts : &assets->images, read, desc, false,
             &failure);
    return tw2_pass_on(world, error, &failure);
}

tkw_status tkw_image_add(tkw_world *world, const tkw_image_desc *desc, tkw_error *error)
{
    if (tw2_refuse_in_batch(world, "tkw_image_add", error)) return TKW_ERROR_BUSY;
    if (!desc || !desc->name || !*desc->name || (desc->path && desc->pixels))
        return tw2_fail(world, error, TKW_ERROR_ARGUMENT,
                        "tkw_image_add: give a .name, and a .path or .pixels but not both");
    return add(world, desc, load_image, error);
}

tkw_status tkw_font_add(tkw_world *world, const char *name, const char *path, tkw_error *error)
{
    if (tw2_refuse_in_batch(world, "tkw_font_add", error)) return TKW_ERROR_BUSY;
    if (!name || tw2_builtin_font(name))
        return tw2_fail(world, error, TKW_ERROR_ARGUMENT,
                        "tkw_font_add: give a name that is not a built-in font's");
    return add(world, &(tkw_image_desc){.name = name, .path = path}, load_font, error);
}

static void forget_failures(const tw2_assets *assets, tw_map *map)
{
    for (uint32_t i = 0; map->slots && i <= map->mask; i++) {
        tw_slot *slot = &map->slots[i];
        if (!slot->key || !slot->pointer || !((asset *)slot->pointer)->failure.status) continue;
        free_asset(assets, slot->pointer);
        slot->pointer = NULL;
    }
}

tkw_status tkw_assets_folder(tkw_world *world, const char *folder)
{
    if (tkw_refuse_in_batch(world, "tkw_assets_folder")) return TKW_ERROR_BUSY;
    tw2_assets *assets = tw2_assets_of(world, NULL);
    if (!assets) return TKW_ERROR_MEMORY;
    char *copy = tw_string_copy(assets->resource.allocator, folder ? folder : "");
    if (!copy) return tw2_fail_memory(world, NULL, "tkw_assets_folder");
    tw_string_free(assets->resource.allocator, assets->folder);
    assets->folder = copy;
    if (!assets->has_failures) return TKW_OK;
    assets->has_failures = false;
    forget_failures(assets, &assets->images);
    forget_failures(assets, &assets->fonts);
    return TKW_OK;
}

size_t tkw_assets_path(tkw_world *world, const char *name, char *path, size_t size)
{
    char whole[TW2_LONGEST_PATH + 1] = "";
    const tw2_assets *assets =
        tkw_refuse_in_batch(world, "tkw_assets_path") ? NULL : tw2_assets_of(world, NULL);
    if (assets && name) locate(assets, &(tkw_image_desc){.name = name}, whole);
    return (size_t)snprintf(path, size, "%s", whole);
}

/* Whether to report the failure that `key` stands for. */
static bool is_news(tw2_assets *assets, uint64_t key, const tkw_error *error)
{
    if (error) return true;
    if (tw_map_find(&assets->told, key | 1)) return false;
    if (tw_map_reserve(&assets->told, assets->resource.allocator, 1))
        tw_map_put(&assets->told, key | 1);
    return true;
}

static TW_COLD asset *find_slowly(tw2_assets *assets, tw_map *map, loader *read, const char *name,
                                  tkw_error *error)
{
    const asset *known = tw_map_get(map, tw_hash_name(name));
    tkw_error failure = known ? known->failure : (tkw_error){0};
    asset *loaded =
        known ? NULL : load(assets, map, read, &(tkw_image_desc){.name = name}, true, &failure);
    if (!loaded && is_news(assets, tw_hash_name(failure.message), error))
        tw2_pass_on(assets->resource.world, error, &failure);
    return loaded;
}

static asset *find(tw2_assets *assets, tw_map *map, loader *read, const char *name,
                   tkw_error *error)
{
    asset *known = tw_map_get(map, tw_hash_name(name));
    return known && !known->failure.status ? known : find_slowly(assets, map, read, name, error);
}

const tw2_font *tw2_find_font(tw2_assets *assets, const char *name, tkw_error *error)
{
    const tw2_font *builtin = tw2_builtin_font(name ? name : "");
    if (builtin || !name) return builtin;
    const asset *found = find(assets, &assets->fonts, load_font, name, error);
    return found ? &found->font : NULL;
}

tw2_line *tw2_blank_line(tw2_assets *assets)
{
    assets->line.allocator = assets->resource.allocator;
    assets->line.glyphs.count = 0;
    assets->line.width = 0;
    return &assets->line;
}

static const char *tag_of(const tkw_render_target2d *target)
{
    return target->tag.text ? target->tag.text : "";
}

static uint64_t sprite_key(const tkw_render_target2d *target, uint64_t fault)
{
    return tw_hash_word(tw_hash_word(fault, tw_hash_name(target->image.text)),
                        tw_hash_name(tag_of(target)));
}

static void refuse_tag(tkw_world *world, const char *image, const char *tag,
                       const tw2_frame_run *run, tkw_error *error)
{
    static const char *const causes[] = {
        [TW2_NOT_EXPORTED] = "has frames that are not in the sheet; export all the frames",
        [TW2_RENUMBERED] = "counts the frames of its source, which the export has renumbered; "
                           "export all the frames, or a tag, and do not split by the grid",
        [TW2_OF_ANY_FILE] = "could be of several of the sheet's source files; put the file's "
                            "title and a slash before it, or export with --split-tags"};
    if (run)
        tw2_say(world, error, TKW_ERROR_DATA, "%s: tag \"%s\" %s", image, tag, causes[run->fault]);
    else
        tw2_say(world, error, TKW_ERROR_NAME,
                "%s: there is no tag or frame \"%s\"; check its spelling, and export the sheet "
                "with its tags",
                image, tag);
}

bool tw2_find_sprite(tw2_assets *assets, const tkw_render_target2d *target, tw2_sprite *sprite,
                     tkw_error *error)
{
    const char *name = target->image.text, *tag = tag_of(target);
    asset *found = name && *name ? find(assets, &assets->images, load_image, name, error) : NULL;
    if (!found) return false;
    tw2_image *image = &found->image;
    *sprite = (tw2_sprite){image, {.count = (int)image->frames.count}};
    if (!*tag) return true;
    const tw2_frame_run *run = tw2_image_run(image, tag);
    if (run && !run->fault) return sprite->run = *run, true;
    if (is_news(assets, sprite_key(target, 1), error))
        refuse_tag(assets->resource.world, name, tag, run, error);
    return false;
}

tw2_frame *tw2_find_frame(tw2_assets *assets, const tkw_render_target2d *target,
                          const tw2_sprite *sprite, int frame, tkw_error *error)
{
    if (frame >= 0 && frame < sprite->run.count)
        return &sprite->image->frames.at[sprite->run.first + frame];
    const char *tag = tag_of(target);
    if (is_news(assets, sprite_key(target, 2), error))
        tw2_say(assets->resource.world, error, TKW_ERROR_ARGUMENT,
                "%s: frame %d is outside %s%s%s; use one from 0 to %d", target->image.text, frame,
                *tag ? "tag \"" : "the sheet", tag, *tag ? "\"" : "", sprite->run.count - 1);
    return NULL;
}
