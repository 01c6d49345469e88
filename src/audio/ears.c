/* From a place in the world to how loud it is in each speaker. */
#include <math.h>

#include "audio/audio.h"

/* At the edge of the view. A sound in one ear alone is tiring on headphones. */
#define EDGE_PAN 0.8F

static tkw_point minus(tkw_point a, tkw_point b)
{
    return (tkw_point){a.x - b.x, a.y - b.y};
}

twa_ears twa_ears_of(const twa_audio *audio)
{
    const tkw_render_desc *view = &audio->desc.view;
    const float width = (float)view->width, height = (float)view->height;
    const tkw_point middle =
        tkw_view_to_world(audio->world, view, (tkw_point){width / 2, height / 2});
    const tkw_point right = tkw_view_to_world(audio->world, view, (tkw_point){width, height / 2});
    const tkw_point bottom = tkw_view_to_world(audio->world, view, (tkw_point){width / 2, height});
    return (twa_ears){middle, minus(right, middle), minus(bottom, middle), height / width,
                      audio->desc.reach};
}

/* How many times `unit` an offset goes along it. */
static float along(tkw_point offset, tkw_point unit)
{
    return (offset.x * unit.x + offset.y * unit.y) / (unit.x * unit.x + unit.y * unit.y);
}

/* The nearer speaker stays at the full volume, so the middle is the clip as it is. */
twa_gains twa_gains_at(const twa_ears *ears, const tkw_point *place, float volume)
{
    volume = twa_share(volume);
    if (!place) return (twa_gains){volume, volume};
    const tkw_point offset = minus(*place, ears->middle);
    const float x = along(offset, ears->to_right), y = along(offset, ears->to_bottom);
    if (!isfinite(x + y)) return (twa_gains){0, 0};
    const float outside = hypotf(fmaxf(fabsf(x) - 1, 0), fmaxf(fabsf(y) - 1, 0) * ears->aspect) / 2;
    volume *= twa_share(1 - outside / ears->reach);
    return (twa_gains){volume * twa_share(1 - EDGE_PAN * x), volume * twa_share(1 + EDGE_PAN * x)};
}
