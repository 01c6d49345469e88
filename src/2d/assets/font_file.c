/* Fonts from files, through FreeType. */
#include <ft2build.h>

#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include "2d/assets/font.h"
#include "base/hash.h"

/* Only a damaged font has a glyph that is more pixels across. */
enum { LARGEST_GLYPH = 4096 };

/* Light hinting fits only heights to the pixels, so widths scale evenly. NULL for a bad glyph. */
static const FT_Bitmap *rasterise(FT_Face face, tw2_glyph_shape glyph)
{
    if (FT_Set_Char_Size(face, 0, (FT_F26Dot6)(glyph.size * 64), 72, 72) ||
        FT_Load_Glyph(face, glyph.code, FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP) ||
        face->glyph->format != FT_GLYPH_FORMAT_OUTLINE)
        return NULL;
    const FT_Bitmap *bitmap = &face->glyph->bitmap;
    if (bitmap->width > LARGEST_GLYPH || bitmap->rows > LARGEST_GLYPH) return NULL;
    FT_Outline_Translate(&face->glyph->outline, (FT_Pos)(glyph.shift * 64), 0);
    if (FT_Render_Glyph(face->glyph, FT_RENDER_MODE_LIGHT)) return NULL;
    return bitmap->pixel_mode == FT_PIXEL_MODE_GRAY && bitmap->pitch >= 0 ? bitmap : NULL;
}

static const tw2_stamp *draw(const tw2_font *font, tw2_glyph_shape glyph, tw2_atlas *atlas,
                             uint64_t key)
{
    const tw2_font *builtin = tw2_builtin_font("");
    if (glyph.code == TW2_BOX_GLYPH) return builtin->draw(builtin, glyph, atlas, key);
    const FT_Bitmap *bitmap = rasterise(font->face, glyph);
    const int width = bitmap ? (int)bitmap->width : 0, height = bitmap ? (int)bitmap->rows : 0;
    const tkw_rect box = {font->face->glyph->bitmap_left - 1, -font->face->glyph->bitmap_top - 1,
                          width + 2, height + 2};
    tw2_patch patch;
    if (!tw2_atlas_add(atlas, key, TW2_INK_WHITE, box, &patch)) return NULL;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            tw2_patch_row(&patch, y + 1)[x + 1] =
                bitmap->buffer[y * bitmap->pitch + x] * 0x01010101U;
    return tw2_patch_finish(&patch);
}

static float cap_height_of(FT_Face face)
{
    const bool has_capitals = FT_Get_Char_Index(face, 'H') &&
                              !FT_Load_Char(face, 'H', FT_LOAD_NO_SCALE) &&
                              face->glyph->metrics.horiBearingY > 0;
    return has_capitals ? (float)face->glyph->metrics.horiBearingY / (float)face->units_per_EM
                        : 0.7F;
}

static bool has_outline(FT_Face face, FT_UInt glyph)
{
    return !FT_Load_Glyph(face, glyph, FT_LOAD_NO_SCALE) && face->glyph->metrics.width > 0 &&
           face->glyph->metrics.height > 0;
}

/* Some fonts of bitmaps have an empty outline for each glyph. */
static bool has_outlines(FT_Face face)
{
    if (!FT_IS_SCALABLE(face) || !face->units_per_EM) return false;
    if (!FT_HAS_FIXED_SIZES(face)) return true;
    for (FT_Long glyph = 1; glyph < face->num_glyphs; glyph++)
        if (has_outline(face, (FT_UInt)glyph)) return true;
    return false;
}

tkw_status tw2_font_load(tkw_world *world, tw2_font *font, const char *path, tkw_error *error)
{
    const tkw_status status = tw2_read(world, "font", path, &font->file, error);
    if (status) return status;
    if (FT_Init_FreeType(&font->library)) return tw2_fail_memory(world, error, path);
    const FT_Error fault =
        FT_New_Memory_Face(font->library, font->file.at, (FT_Long)font->file.count, 0, &font->face);
    if (fault)
        return tw2_fail(
            world, error, TKW_ERROR_DATA,
            "%s: the file is damaged, or is not a font; use a TrueType or OpenType font", path);
    if (!has_outlines(font->face))
        return tw2_fail(world, error, TKW_ERROR_DATA,
                        "%s: the font has only bitmaps, which cannot be scaled; use one with "
                        "outlines, or draw its letters as sprites",
                        path);
    if (!tw2_shaping_begin(font)) return tw2_fail_memory(world, error, path);
    font->has_box = has_outline(font->face, 0);
    font->fingerprint = tw_hash_bytes(0, font->file.at, font->file.count);
    font->cap_height = cap_height_of(font->face);
    font->line_height = (float)font->face->height / (float)font->face->units_per_EM;
    font->lay_out = tw2_shape_line;
    font->draw = draw;
    return TKW_OK;
}

void tw2_font_release(tw2_font *font, const tkw_allocator *allocator)
{
    tw2_shaping_end(font);
    if (font->library) FT_Done_FreeType(font->library);
    TW_RELEASE(allocator, font->file);
    *font = (tw2_font){0};
}
