/* Reading numbers, bools, durations and enums. */
#include <inttypes.h>
#include <stdio.h>

#include "scene/field.h"
#include "scene/read_value.h"
#include "scene/unit.h"

static bool fail_range(tws_reader *reader, const twj_place *place, const char *range)
{
    const twj_span text = twj_scalar_text(reader->text, place);
    return tws_fail(reader, place, TKW_ERROR_DATA, "%.*s does not fit; it must be %s",
                    (int)TW_MIN(text.size, 60), text.at, range);
}

bool tws_read_bool(tws_reader *reader, const twj_place *place, bool *value)
{
    *value = json_is_true(place->json);
    return json_is_boolean(place->json) || tws_fail_kind(reader, place, "true or false");
}

bool tws_read_duration(tws_reader *reader, const twj_place *place, tkw_time *value)
{
    const tws_outcome outcome = tws_parse_duration(twj_scalar_text(reader->text, place), value);
    if (outcome == TWS_TOO_LARGE) return fail_range(reader, place, "under 414 years, or \"never\"");
    return outcome == TWS_GOOD ||
           tws_fail_kind(
               reader, place,
               "a duration: a number of seconds, text such as \"1.5s\" (in ns, us, ms, s, "
               "min, h or d), or \"never\"");
}

static bool read_real(tws_reader *reader, const twj_place *place, const tkw_field *field, void *at)
{
    const bool single = field->kind == TKW_KIND_F32, angle = field->meaning == TKW_MEANS_ANGLE;
    double value;
    const tws_outcome outcome =
        tws_parse_real(twj_scalar_text(reader->text, place), angle, single, &value);
    if (outcome == TWS_TOO_LARGE)
        return fail_range(reader, place,
                          single ? "from -3.4e38 to 3.4e38, for a float"
                                 : "from -1.79e308 to 1.79e308, for a double");
    if (outcome != TWS_GOOD)
        return tws_fail_kind(reader, place,
                             angle ? "an angle: a number of radians, or text such as \"22.5deg\" "
                                     "(in rad, deg or turn)"
                                   : "a number");
    if (single)
        memcpy(at, &(float){(float)value}, sizeof(float));
    else
        memcpy(at, &value, sizeof value);
    return true;
}

static bool is_whole_number(twj_span text, twj_decimal *number)
{
    text = tws_trim(text);
    return text.size && twj_scan_decimal(text, number) == text.size && number->form == TWJ_FINITE &&
           number->exponent >= 0;
}

static bool read_integer(tws_reader *reader, const twj_place *place, const tkw_field *field,
                         void *at)
{
    twj_decimal number;
    if (!is_whole_number(twj_scalar_text(reader->text, place), &number))
        return tws_fail_kind(reader, place,
                             field->meaning == TKW_MEANS_ENUM ? "the name of a constant"
                                                              : "a whole number");
    const bool is_signed = tws_is_signed(field->kind);
    const uint64_t most = UINT64_MAX >> (64 - 8 * tkw_element_size(field) + is_signed);
    const uint64_t least = is_signed ? most + 1 : 0;
    uint64_t magnitude;
    if (!twj_round_decimal(&number, &magnitude) || magnitude > (number.negative ? least : most)) {
        char range[64];
        snprintf(range, sizeof range, "from %s%" PRIu64 " to %" PRIu64, least ? "-" : "", least,
                 most);
        return fail_range(reader, place, range);
    }
    return tkw_number_write(field->kind, at,
                            (tkw_number){.negative = number.negative, .magnitude = magnitude});
}

static bool read_constant(tws_reader *reader, const twj_place *place, const tkw_field *field,
                          void *at)
{
    const char *name = json_string_value(place->json);
    for (const tkw_constant *constant = field->type->constants; constant->name; constant++) {
        if (strcmp(constant->name, name) != 0) continue;
        return tkw_number_write(field->kind, at, tws_constant_number(field, constant)) ||
               fail_range(reader, place, "a constant that is within the field's range");
    }
    tw_guess guess = {.written = name};
    for (const tkw_constant *constant = field->type->constants; constant->name; constant++)
        tw_consider(&guess, constant->name);
    return tws_fail(reader, place, TKW_ERROR_NAME, "%.60s has no constant \"%.60s\"; %s",
                    field->type->name, name, tw_advice(&guess, "write it as it is in C"));
}

bool tws_read_scalar(tws_reader *reader, const twj_place *place, const tkw_field *field, void *at)
{
    if (field->kind == TKW_KIND_BOOL) return tws_read_bool(reader, place, at);
    if (field->kind == TKW_KIND_F32 || field->kind == TKW_KIND_F64)
        return read_real(reader, place, field, at);
    if (field->kind == TKW_KIND_ENTITY) {
        tws_reference reference;
        if (!tws_read_reference(reader, place, &reference)) return false;
        memcpy(at, &reference.entity, sizeof reference.entity);
        return true;
    }
    if (field->meaning == TKW_MEANS_TIME) {
        tkw_time time;
        if (!tws_read_duration(reader, place, &time)) return false;
        memcpy(at, &time, sizeof time);
        return true;
    }
    return field->meaning == TKW_MEANS_ENUM && json_is_string(place->json)
               ? read_constant(reader, place, field, at)
               : read_integer(reader, place, field, at);
}
