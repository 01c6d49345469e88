/* Colours, which emitters, render targets and cameras all hold. */
#include <tickwork/2d.h>

TKW_DESCRIBE(tkw_colour, .name = "tkw.Colour", TKW_FIELDS(tkw_colour, r, g, b, a),
             TKW_DEFAULTS(tkw_colour, {1, 1, 1, 1}));

tkw_colour tkw_rgb(uint32_t rgb)
{
    return (tkw_colour){(float)(rgb >> 16 & 255) / 255, (float)(rgb >> 8 & 255) / 255,
                        (float)(rgb & 255) / 255, 1};
}
