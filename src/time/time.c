#include <tickwork/time.h>

tkw_time tkw_seconds(double seconds)
{
    const double units = seconds * (double)TKW_SECOND, limit = 9223372036854775808.0;
    if (units >= limit) return TKW_NEVER;
    if (!(units > -limit)) return -TKW_NEVER;
    const tkw_time whole = (tkw_time)units;
    const double rest = units - (double)whole;
    return whole + (rest >= 0.5) - (rest <= -0.5);
}

double tkw_to_seconds(tkw_time time)
{
    return (double)time / (double)TKW_SECOND;
}
