/* Placing a file's glyphs, through HarfBuzz. It gets the glyphs and their widths from FreeType,
 * which reads more formats, and the kerning from whichever table the font has. */
#include <ft2build.h>
#include <hb-ft.h>

#include FT_FREETYPE_H
#include FT_ADVANCES_H

#include "2d/assets/font.h"

static hb_bool_t glyph_of(hb_font_t *font, void *face, hb_codepoint_t code, hb_codepoint_t *glyph,
                          void *user)
{
    (void)font, (void)user;
    *glyph = FT_Get_Char_Index(face, code);
    return *glyph != 0;
}

static hb_position_t advance_of(hb_font_t *font, void *face, hb_codepoint_t glyph, void *user)
{
    (void)font, (void)user;
    FT_Fixed width;
    return FT_Get_Advance(face, glyph, FT_LOAD_NO_SCALE, &width) ? 0 : (hb_position_t)width;
}

bool tw2_shaping_begin(tw2_font *font)
{
    hb_face_t *face = hb_ft_face_create(font->face, NULL);
    hb_font_t *tables = hb_font_create(face);
    hb_font_funcs_t *functions = hb_font_funcs_create();
    hb_font_funcs_set_nominal_glyph_func(functions, glyph_of, NULL, NULL);
    hb_font_funcs_set_glyph_h_advance_func(functions, advance_of, NULL, NULL);
    font->shaper = hb_font_create_sub_font(tables);
    hb_font_set_funcs(font->shaper, functions, font->face, NULL);
    font->buffer = hb_buffer_create();
    hb_font_funcs_destroy(functions);
    hb_font_destroy(tables);
    hb_face_destroy(face);
    return font->shaper != hb_font_get_empty() && hb_buffer_allocation_successful(font->buffer);
}

void tw2_shaping_end(tw2_font *font)
{
    hb_buffer_destroy(font->buffer);
    hb_font_destroy(font->shaper);
}

/* Some characters of a line, which HarfBuzz needs to be of one script. */
typedef struct run {
    uint32_t first, end;
    hb_script_t script;
} run;

/* Spaces, digits, punctuation and accents go with the letters before them. */
static run next_run(const tw2_line *line, uint32_t first, uint32_t count)
{
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    run found = {first, first, HB_SCRIPT_INVALID};
    for (; found.end < count; found.end++) {
        const hb_script_t script = hb_unicode_script(unicode, line->glyphs.at[found.end].code);
        if (script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED ||
            script == HB_SCRIPT_UNKNOWN)
            continue;
        if (found.script != HB_SCRIPT_INVALID && script != found.script) break;
        found.script = script;
    }
    return found;
}

/* Each letter keeps its own glyph, and the machine's locale has no say. A cluster's number is odd
 * if it begins with a space. */
static bool shape(const tw2_font *font, const tw2_line *line, run part)
{
    static const hb_feature_t no_ligatures[] = {{HB_TAG('l', 'i', 'g', 'a'), 0, 0, UINT32_MAX},
                                                {HB_TAG('c', 'l', 'i', 'g'), 0, 0, UINT32_MAX},
                                                {HB_TAG('c', 'a', 'l', 't'), 0, 0, UINT32_MAX}};
    hb_buffer_t *buffer = font->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_set_content_type(buffer, HB_BUFFER_CONTENT_TYPE_UNICODE);
    for (uint32_t i = part.first; i < part.end; i++)
        hb_buffer_add(buffer, line->glyphs.at[i].code, 2 * i + (line->glyphs.at[i].code == ' '));
    hb_buffer_set_direction(buffer, HB_DIRECTION_LTR);
    hb_buffer_set_language(buffer, hb_language_from_string("und", -1));
    hb_buffer_set_script(buffer, part.script);
    hb_shape(font->shaper, buffer, no_ligatures, TW_LENGTH(no_ligatures));
    return hb_buffer_allocation_successful(buffer);
}

/* Adds the glyphs that have just been shaped to the end of a line. */
static bool add_glyphs(const tw2_font *font, tw2_line *line)
{
    unsigned count;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(font->buffer, &count);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(font->buffer, NULL);
    if (!TW_RESERVE(line->allocator, line->glyphs, (size_t)line->glyphs.count + count))
        return false;
    const float unit = 1 / (float)font->face->units_per_EM;
    for (unsigned i = 0; i < count; i++) {
        const bool is_space =
            infos[i].cluster & 1 && (!i || infos[i - 1].cluster != infos[i].cluster);
        const bool needs_box = !is_space && !infos[i].codepoint && !font->has_box;
        const tw2_line_glyph glyph = {infos[i].codepoint,
                                      line->width + (float)places[i].x_offset * unit,
                                      -(float)places[i].y_offset * unit};
        const tw2_line_glyph box = {TW2_BOX_GLYPH, line->width, 0};
        if (!is_space) TW_PUSH(line->glyphs, needs_box ? box : glyph);
        line->width += needs_box ? TW2_BOX_ADVANCE : (float)places[i].x_advance * unit;
    }
    return true;
}

/* The glyphs go after the characters, and then take their place. */
bool tw2_shape_line(const tw2_font *font, tw2_line *line)
{
    const uint32_t count = line->glyphs.count;
    if (!count) return true;
    for (run part = {0}; part.end < count;) {
        part = next_run(line, part.end, count);
        if (!shape(font, line, part) || !add_glyphs(font, line)) return false;
    }
    line->glyphs.count -= count;
    memmove(line->glyphs.at, line->glyphs.at + count, line->glyphs.count * sizeof *line->glyphs.at);
    return true;
}
