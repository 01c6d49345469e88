/* Finding a sheet's images. Files are renamed and moved after they are exported, so the name that
 * a sheet gives is often stale. */
#include "2d/assets/sheet.h"
#include "base/hash.h"

static const char *last_part(const char *path)
{
    const char *part = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\') part = path + 1;
    return part;
}

/* After a failure the image is empty. */
static tkw_status load_beside(tkw_world *world, const char *sheet, const char *name,
                              tw2_image *image, tkw_error *error)
{
    char path[TW2_LONGEST_PATH + 1];
    tw2_join_path(path, sheet, (size_t)(last_part(sheet) - sheet), name);
    tw_bytes file;
    tkw_status status = tw2_read(world, "sheet's image", path, &file, error);
    if (status) return status;
    status = tw2_png_decode(world, image, path, &file, error);
    TW_RELEASE(tkw_world_allocator(world), file);
    if (status) tw2_image_release(image, tkw_world_allocator(world));
    return status;
}

static tkw_status load_namesake(tkw_world *world, const char *sheet, tw2_image *image,
                                tkw_error *error)
{
    char name[TW2_LONGEST_PATH];
    const char *own = last_part(sheet), *dot = strrchr(own, '.');
    (void)snprintf(name, sizeof name, "%.*s.png", (int)(dot ? (size_t)(dot - own) : strlen(own)),
                   own);
    return load_beside(world, sheet, name, image, error);
}

static bool has_claimed_size(const tw2_image *image, tw2_page_claim claim)
{
    return claim.width == 0 || (claim.width == image->width && claim.height == image->height);
}

static bool is_png_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && (!strcmp(dot, ".png") || !strcmp(dot, ".PNG"));
}

/* The PNG with the sheet's own name stands in for one that is missing, is of another format or has
 * the wrong size, unless its own size is wrong. */
static tkw_status load_page(tkw_world *world, const char *sheet, tw2_page_claim claim,
                            tw2_image *image, tkw_error *error)
{
    if (!claim.name || !*claim.name) return load_namesake(world, sheet, image, error);
    tkw_status status = load_beside(world, sheet, claim.name, image, error);
    if (status == TKW_ERROR_FILE && last_part(claim.name) != claim.name)
        status = load_beside(world, sheet, last_part(claim.name), image, error);
    const bool stale = status == TKW_ERROR_FILE || (!status && !has_claimed_size(image, claim)) ||
                       (status == TKW_ERROR_DATA && !is_png_name(claim.name));
    if (!stale || !claim.alone) return status;

    tw2_image namesake = {0};
    tkw_error failure = {0};
    const tkw_status other = load_namesake(world, sheet, &namesake, &failure);
    const bool better = !other && has_claimed_size(&namesake, claim);
    if (better) tw_swap_bytes(image, &namesake, sizeof namesake);
    tw2_image_release(&namesake, tkw_world_allocator(world));
    if (other == TKW_ERROR_MEMORY) return tw2_pass_on(world, error, &failure);
    return better ? TKW_OK : status;
}

tkw_status tw2_pages_add(tkw_world *world, tw2_pages *pages, const char *path, tw2_page_claim claim,
                         tkw_error *error)
{
    if (!TW_EXTEND(tkw_world_allocator(world), pages->list, pages->list.count + 1))
        return tw2_fail_memory(world, error, path);
    tw2_page *page = &pages->list.at[pages->list.count - 1];
    tkw_error failure = {0};
    const tkw_status status = load_page(world, path, claim, &page->image, &failure);
    if (status) return tw2_fail(world, error, status, "%s: %s", path, failure.message);
    page->top = pages->height;
    pages->height += page->image.height;
    pages->width = TW_MAX(pages->width, page->image.width);
    if (pages->height <= TKW_MAX_IMAGE_SIDE &&
        (int64_t)pages->width * pages->height <= TKW_MAX_IMAGE_PIXELS)
        return TKW_OK;
    return tw2_fail(world, error, TKW_ERROR_LIMIT,
                    "%s: one above another, its images are over %d pixels high or %d in all; pack "
                    "them as several sheets",
                    path, TKW_MAX_IMAGE_SIDE, TKW_MAX_IMAGE_PIXELS);
}

tkw_status tw2_pages_stack(tkw_world *world, tw2_pages *pages, const char *path, tw2_image *image,
                           tkw_error *error)
{
    if (pages->list.count == 1) {
        *image = pages->list.at[0].image;
        pages->list.at[0].image.pixels = NULL;
        return TKW_OK;
    }
    const tkw_status status =
        tw2_image_begin(world, image, path, pages->width, pages->height, error);
    if (status) return status;
    const size_t width = (size_t)image->width;
    memset(image->pixels, 0, width * (size_t)image->height * sizeof *image->pixels);
    for (uint32_t i = 0; i < pages->list.count; i++) {
        const tw2_page *page = &pages->list.at[i];
        const size_t own = (size_t)page->image.width;
        for (size_t y = 0; y < (size_t)page->image.height; y++)
            memcpy(image->pixels + ((size_t)page->top + y) * width, page->image.pixels + y * own,
                   own * sizeof *image->pixels);
        image->fingerprint = tw_hash_word(image->fingerprint, page->image.fingerprint);
    }
    return TKW_OK;
}

void tw2_pages_release(tw2_pages *pages, const tkw_allocator *allocator)
{
    for (uint32_t i = 0; i < pages->list.count; i++)
        tw2_image_release(&pages->list.at[i].image, allocator);
    TW_RELEASE(allocator, pages->list);
}
