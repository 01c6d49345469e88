/* The system "tkw.Overlaps2D", which takes the survey, keeps the contacts and sends the events. */
#include "2d/collision/contacts.h"
#include "2d/collision/systems.h"

/* A pile has as many overlaps as the square of its size, so they are found and sent in waves of
 * about this many. */
enum { WAVE_OVERLAPS = 1 << 13, LARGEST_WAVE = 16 * TW2_TASK_SIZE };

_Static_assert(offsetof(tkw_contact2d, layers) - offsetof(tkw_contact2d, other) ==
                   sizeof(tkw_overlap2d),
               "an overlap is sent straight from the middle of a contact");

static void send_overlaps(tw2_survey *survey)
{
    tkw_world *world = survey->resource.world;
    const uint32_t count = survey->index.shapes.count;

    /* The world's own descriptor spares it a comparison of names for each event. */
    const tkw_type *type = tkw_type_find(world, TKW_TYPE_OF(tkw_overlap2d)->name);
    for (uint32_t first = 0, end, wave = TW2_TASK_SIZE / 4; first < count; first = end) {
        end = first + TW_MIN(wave, count - first);
        if (!tw2_find_overlaps(survey, first, end, &survey->overlaps, NULL))
            tw2_say(world, NULL, TKW_ERROR_MEMORY,
                    "out of memory for the overlaps, so some are not sent in this run");
        const tkw_contact2d *found = survey->overlaps.at;
        for (uint32_t i = 0; i < survey->overlaps.count; i++)
            if (tkw_alive(world, found[i].entity) && tkw_alive(world, found[i].other))
                tkw_send_value(world, found[i].entity, type,
                               (const char *)&found[i] + offsetof(tkw_contact2d, other));
        if (survey->overlaps.count < WAVE_OVERLAPS)
            wave = TW_MIN(wave * 4, LARGEST_WAVE);
        else if (survey->overlaps.count > 8 * WAVE_OVERLAPS)
            wave = TW_MAX(wave / 4, 2 * TW2_LANES);
    }
}

static void run(tkw_ctx *ctx)
{
    tw2_survey *survey = ctx->user;
    tw2_survey_take(survey, ctx->state);
    tw2_contacts *contacts = tw2_contacts_find(ctx->world);
    if (contacts) {
        tw2_contacts_keep(contacts, survey, ctx->state);
        tw2_contacts_list(contacts, survey, ctx->state);
        tw2_contacts_announce(contacts);
    }
    if (tkw_event_is_heard(ctx->world, TKW_TYPE_OF(tkw_overlap2d))) send_overlaps(survey);
}

static void rebuild(tw2_survey *survey)
{
    tkw_world *world = survey->resource.world;
    static const tw2_surveyed nothing;
    const tw2_surveyed *state = tkw_find(world, tw2_surveyed, NULL);
    tw2_contacts *contacts = tw2_contacts_find(world);
    tw2_survey_index(survey, state);
    if (contacts) tw2_contacts_list(contacts, survey, state ? state : &nothing);
}

static void restored(tkw_ctx *ctx)
{
    rebuild(ctx->user);
}

bool tw2_add_overlaps(tw2_setup *setup)
{
    tw2_survey *survey = tw2_survey_need(setup->world);
    if (survey && !survey->observer.id)
        survey->observer = tkw_observer_add(
            setup->world, &(tkw_observer_desc){.user = survey, .restored = restored});
    if (!survey || !survey->observer.id ||
        !tw2_add_system(setup, (tkw_system_desc){.name = TW2_OVERLAPS_SYSTEM,
                                                 .state = TKW_TYPE_OF(tw2_surveyed),
                                                 .user = survey,
                                                 .update = run}))
        return false;
    rebuild(survey);
    return true;
}

bool tw2_add_contacts(tw2_setup *setup)
{
    tkw_world *world = setup->world;
    if (!tkw_system_find(world, TW2_OVERLAPS_SYSTEM).id && !tw2_add_overlaps(setup)) return false;
    if (!tw2_contacts_add(world)) return false;
    rebuild(tw2_survey_need(world));
    return true;
}
