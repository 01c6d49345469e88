#include "scene/unit.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <tickwork/scene.h>
#include <tickwork/time.h>

#include "base/compiler.h"

#define PI 3.14159265358979323846

/* Each is ticks × 10^exponent. The micro sign has two spellings. */
static const struct time_unit {
    const char *names[6];
    tkw_time ticks;
    int exponent;
} time_units[] = {
    {{"", "s", "sec", "secs", "second", "seconds"}, TKW_SECOND, 0},
    {{"ms", "msec", "millisecond", "milliseconds"}, TKW_SECOND, -3},
    {{"us", "\xc2\xb5s", "\xce\xbcs", "microsecond", "microseconds"}, TKW_SECOND, -6},
    {{"ns", "nanosecond", "nanoseconds"}, TKW_SECOND, -9},
    {{"m", "min", "mins", "minute", "minutes"}, TKW_MINUTE, 0},
    {{"h", "hr", "hour", "hours"}, TKW_HOUR, 0},
    {{"d", "day", "days"}, 24 * TKW_HOUR, 0},
};

static const struct angle_unit {
    const char *names[6];
    double half_turn;
} angle_units[] = {
    {{"", "rad", "radian", "radians"}, 0},
    {{"deg", "\xc2\xb0", "degree", "degrees"}, 180},
    {{"turn", "turns"}, 0.5},
};

static size_t blank_size(const char *at, size_t size)
{
    if (size && (*at == ' ' || *at == '\t')) return 1;
    if (size >= 2 && memcmp(at, "\xc2\xa0", 2) == 0) return 2;
    return size >= 3 && memcmp(at, "\xe2\x80\xaf", 3) == 0 ? 3 : 0;
}

static twj_span after(twj_span text, size_t size)
{
    for (size_t blank; (blank = blank_size(text.at + size, text.size - size));)
        size += blank;
    return (twj_span){text.at + size, text.size - size};
}

twj_span tws_trim(twj_span text)
{
    while (text.size && blank_size(text.at + text.size - 1, 1))
        text.size--;
    return after(text, 0);
}

static bool take_decimal(twj_span *text, twj_decimal *number)
{
    const size_t size = twj_scan_decimal(*text, number);
    *text = after(*text, size);
    return size > 0;
}

static bool is_one_of(twj_span text, const char *const names[6])
{
    for (int i = 0; i < 6 && names[i]; i++)
        if (twj_is_word(text, names[i])) return true;
    return false;
}

/* The 60 of "1/60", or one. */
static bool take_divisor(twj_span *text, uint64_t *divisor)
{
    *divisor = 1;
    if (!text->size || *text->at != '/') return true;
    *text = after(*text, 1);
    twj_decimal number;
    return take_decimal(text, &number) && !number.negative && number.exponent >= 0 &&
           twj_round_decimal(&number, divisor) && *divisor;
}

tws_outcome tws_parse_duration(twj_span text, tkw_time *duration)
{
    text = tws_trim(text);
    if (twj_is_word(text, "never")) {
        *duration = TKW_NEVER;
        return TWS_GOOD;
    }
    twj_decimal number;
    uint64_t divisor, ticks;
    if (!take_decimal(&text, &number) || number.form != TWJ_FINITE ||
        !take_divisor(&text, &divisor))
        return TWS_MALFORMED;
    const struct time_unit *unit = time_units;
    while (!is_one_of(text, unit->names))
        if (++unit == time_units + TW_LENGTH(time_units)) return TWS_MALFORMED;

    number.exponent += unit->exponent;
    twj_multiply_decimal(&number, (uint64_t)unit->ticks);
    if (!twj_round_decimal(&number, &ticks)) return TWS_TOO_LARGE;
    ticks = ticks / divisor + (ticks % divisor > (divisor - 1) / 2);
    if (ticks > (uint64_t)INT64_MAX + number.negative) return TWS_TOO_LARGE;
    *duration = number.negative && ticks ? -(tkw_time)(ticks - 1) - 1 : (tkw_time)ticks;
    return TWS_GOOD;
}

bool tkw_parse_duration(const char *text, tkw_time *duration)
{
    return text && duration && strlen(text) < INT32_MAX / 2 &&
           tws_parse_duration((twj_span){text, strlen(text)}, duration) == TWS_GOOD;
}

tws_outcome tws_parse_real(twj_span text, bool angle, bool single, double *value)
{
    text = tws_trim(text);
    twj_decimal number;
    if (!take_decimal(&text, &number) || (text.size && !angle)) return TWS_MALFORMED;
    const struct angle_unit *unit = angle_units;
    while (!is_one_of(text, unit->names))
        if (++unit == angle_units + TW_LENGTH(angle_units)) return TWS_MALFORMED;

    *value = unit == angle_units ? twj_decimal_to_real(&number, single)
                                 : twj_decimal_to_real(&number, false) / unit->half_turn * PI;
    const double most = single ? FLT_MAX : DBL_MAX;
    return number.form == TWJ_FINITE && (*value > most || *value < -most) ? TWS_TOO_LARGE
                                                                          : TWS_GOOD;
}

/* A tick is longer than a nanosecond, so nine decimals are always enough. */
void tws_format_seconds(char text[TWJ_NUMBER_SIZE], tkw_time time)
{
    const uint64_t second = TKW_SECOND, ticks = time < 0 ? 0 - (uint64_t)time : (uint64_t)time;
    const uint64_t rest = ticks % second;
    const int length =
        snprintf(text, TWJ_NUMBER_SIZE, "%s%" PRIu64, time < 0 ? "-" : "", ticks / second);
    uint64_t scale = 10;
    for (int decimals = 1; rest && decimals <= 9; decimals++, scale *= 10) {
        const uint64_t fraction = (rest * scale + second / 2) / second;
        if ((fraction * second + scale / 2) / scale != rest) continue;
        /* Adding the scale keeps the zeros in front, and its 1 gives way to the point. */
        snprintf(text + length, (size_t)(TWJ_NUMBER_SIZE - length), "%" PRIu64, scale + fraction);
        text[length] = '.';
        return;
    }
}
