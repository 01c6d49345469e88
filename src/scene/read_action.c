/* Reading what one action is to do, unless it is a list. */
#include <stdio.h>

#include "scene/field.h"
#include "scene/loader.h"

enum { MOST_SUGGESTIONS = 1024 };

static bool read_span(tws_reader *reader, const twj_place *place, const char *key,
                      tkw_action_desc *desc)
{
    const twj_place span = twj_member(place, key), elapsed = twj_member(place, "elapsed");
    return tws_read_duration(reader, &span, &desc->span) &&
           (!twj_is_given(&elapsed) || tws_read_duration(reader, &elapsed, &desc->elapsed));
}

static bool is_prefix(const char *name, const char *dot)
{
    const size_t length = strlen(TWS_BUILT_IN);
    return dot + 1 == name + length && strncmp(name, TWS_BUILT_IN, length) == 0;
}

/* "Transform2D.x". A type's name may have dots of its own. */
static const tkw_field *read_path(tws_reader *reader, const twj_place *place, tkw_action_desc *desc)
{
    static const char wanted[] = "a component and its field, as in \"Transform2D.x\"";
    const char *text = tws_read_name(reader, place, wanted);
    if (!text) return NULL;
    char *name = tws_scratch(reader, place, strlen(text) + 1);
    if (!name) return NULL;
    if (!strchr(memcpy(name, text, strlen(text) + 1), '.'))
        return tws_fail_kind(reader, place, wanted), NULL;
    for (char *dot; !desc->type && (dot = strrchr(name, '.')) && !is_prefix(name, dot);) {
        *dot = 0;
        desc->type = tws_find_type(reader, name);
    }
    if (!desc->type) return tws_fail_type(reader, place, name, false), NULL;

    tkw_path_end end;
    char why[400];
    desc->field = text + strlen(name) + 1;
    if (!tws_follow_path(desc->type, NULL, desc->field, &end, why, sizeof why))
        return tws_fail(reader, place, end.named ? TKW_ERROR_DATA : TKW_ERROR_NAME, "%s", why),
               NULL;
    if (tws_is_one_number(&end.field)) return end.named;
    const bool is_array = !end.field.growable && end.field.kind != TKW_KIND_STRING &&
                          end.field.size != tkw_element_size(&end.field);
    tws_fail(reader, place, TKW_ERROR_DATA, "%s",
             is_array ? "the field is an array; add an index, as in [0]"
                      : "the field is not a number, a time or an angle; use a set or a call");
    return NULL;
}

/* With the units that the field takes. */
static bool read_amount(tws_reader *reader, const twj_place *place, const tkw_field *field,
                        double *amount)
{
    if (!twj_is_given(place)) return true;
    if (field->meaning != TKW_MEANS_TIME)
        return tws_read_scalar(
            reader, place, &(tkw_field){.kind = TKW_KIND_F64, .meaning = field->meaning}, amount);
    tkw_time time = 0;
    const bool good = tws_read_duration(reader, place, &time);
    *amount = (double)time;
    return good;
}

static bool read_ease(tws_reader *reader, const twj_place *place, tkw_ease *ease)
{
    if (!twj_is_given(place)) return true;
    tw_guess guess = {.written = tws_read_name(reader, place, "a curve, such as \"out_quad\"")};
    if (!guess.written) return false;
    for (*ease = 0; tkw_ease_name(*ease); ++*ease)
        if (strcmp(tkw_ease_name(*ease), guess.written) == 0) return true;
    for (tkw_ease known = 0; tkw_ease_name(known); known++)
        tw_consider(&guess, tkw_ease_name(known));
    return tws_fail(reader, place, TKW_ERROR_NAME, "unknown curve \"%.60s\"; %s", guess.written,
                    tw_advice(&guess,
                              "write \"linear\", or in_, out_ or in_out_ and then quad, "
                              "cubic, quart, quint, sine, expo, circ, back, elastic or bounce"));
}

static bool read_tween(tws_reader *reader, const twj_place *place, tkw_action_desc *desc)
{
    static const char *const keys[] = {"field", "to",   "from",    "by",
                                       "over",  "ease", "elapsed", NULL};
    if (!tws_expect_keys(reader, place, "an object with \"field\", \"to\" and \"over\"", keys))
        return false;
    const twj_place path = twj_member(place, "field"), ease = twj_member(place, "ease");
    const twj_place to = twj_member(place, "to"), from = twj_member(place, "from"),
                    by = twj_member(place, "by");
    const tkw_field *field = read_path(reader, &path, desc);
    if (!field) return false;
    if (twj_is_given(&by) == (twj_is_given(&to) || twj_is_given(&from)))
        return tws_fail(
            reader, place, TKW_ERROR_DATA,
            "a tween has \"to\", \"from\" or both, or else \"by\"; give it one of those");
    if (twj_is_given(&by)) desc->way = TKW_WAY_BY;
    if (twj_is_given(&from)) desc->way = twj_is_given(&to) ? TKW_WAY_BETWEEN : TKW_WAY_FROM;
    return read_amount(reader, &to, field, &desc->to) &&
           read_amount(reader, &from, field, &desc->from) &&
           read_amount(reader, &by, field, &desc->by) && read_span(reader, place, "over", desc) &&
           read_ease(reader, &ease, &desc->ease);
}

static bool read_value(tws_reader *reader, const twj_place *place, tkw_action_desc *desc)
{
    void *value = tws_new_value(reader, place, desc->type, NULL);
    desc->value = desc->type->size ? value : NULL;
    return value && tws_read_value(reader, place, desc->type, value);
}

/* {"Health": {"points": 3}} */
static bool read_typed_value(tws_reader *reader, const twj_place *place, tkw_action_desc *desc)
{
    twj_place member = {.outer = place};
    if (json_object_size(place->json) != 1 || !twj_next(&member))
        return tws_fail_kind(reader, place, "one type with its value, as in {\"Health\": {}}");
    return (desc->type = tws_read_type(reader, &member, true)) && read_value(reader, &member, desc);
}

const tkw_action_type *tws_read_action_type(tws_reader *reader, const twj_place *place)
{
    tw_guess guess = {.written = tws_read_name(reader, place, "the name of an action type")};
    const tkw_action_type *type = tkw_action_type_find(reader->world, guess.written);
    if (type || !guess.written) return type;
    const char *names[MOST_SUGGESTIONS];
    const size_t count = tkw_world_action_types(reader->world, names, TW_LENGTH(names));
    for (size_t i = 0; i < TW_MIN(count, TW_LENGTH(names)); i++)
        tw_consider(&guess, names[i]);
    tws_fail(reader, place, TKW_ERROR_NAME, "unknown action type \"%.60s\"; %s", guess.written,
             tw_advice(&guess, "the program must register it, with tkw_action_register, before it "
                               "loads the scene"));
    return NULL;
}

static bool read_call(tws_reader *reader, const twj_place *name, tkw_action_desc *desc)
{
    const tkw_action_type *type = tws_read_action_type(reader, name);
    if (!type) return false;
    const twj_place state = twj_member(name->outer, "state");
    desc->name = type->name;
    if (!twj_is_given(&state)) return true;
    if (!(desc->type = type->state))
        return tws_fail_key(reader, &state, TKW_ERROR_DATA, "\"%.60s\" has no state; remove this",
                            type->name);
    return read_value(reader, &state, desc);
}

static bool read_spawn(tws_loader *loader, const twj_place *name, tkw_action_desc *desc)
{
    tws_reader *reader = &loader->reader;
    const twj_place with = twj_member(name->outer, "with");
    if (!(desc->name = tws_read_prefab_name(loader, name))) return false;
    if (!twj_is_given(&with)) return true;
    return json_is_string(with.json) ? (desc->type = tws_read_type(reader, &with, false)) != NULL
                                     : read_typed_value(reader, &with, desc);
}

bool tws_read_deed(tws_loader *loader, const twj_place *place, tkw_action_desc *desc)
{
    tws_reader *reader = &loader->reader;
    switch (desc->kind) {
    case TKW_ACTION_WAIT: return read_span(reader, place->outer, place->key, desc);
    case TKW_ACTION_WAIT_STEPS:
        return tws_read_scalar(reader, place, &(tkw_field){.kind = TKW_KIND_I64}, &desc->count);
    case TKW_ACTION_WAIT_FOR:
        return !twj_is_given(place) ||
               (desc->name = tws_read_name(reader, place, "the \"label\" of another action"));
    case TKW_ACTION_TWEEN: return read_tween(reader, place, desc);
    case TKW_ACTION_WAIT_UNTIL:
    case TKW_ACTION_CALL: return read_call(reader, place, desc);
    case TKW_ACTION_SET:
    case TKW_ACTION_SEND: return read_typed_value(reader, place, desc);
    case TKW_ACTION_SPAWN: return read_spawn(loader, place, desc);
    case TKW_ACTION_DESTROY:
        return json_is_true(place->json) || tws_fail_kind(reader, place, "true");
    default: return (desc->type = tws_read_type(reader, place, false)) != NULL;
    }
}
