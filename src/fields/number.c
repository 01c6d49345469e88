#include "fields/number.h"

#include <float.h>

#include "fields/describe.h"

#define TWO_TO_THE_64 18446744073709551616.0

static size_t size_of(tkw_kind kind)
{
    return tw_element_size(&(tkw_field){.kind = kind});
}

static bool is_signed(tkw_kind kind)
{
    return kind != TKW_KIND_BOOL && (kind - TKW_KIND_I8) % 2 == 0;
}

static bool is_numeric_kind(tkw_kind kind)
{
    return kind >= TKW_KIND_BOOL && kind <= TKW_KIND_F64;
}

static bool equal(double a, double b)
{
    return a >= b && a <= b;
}

tkw_number tw_whole_number(int64_t value)
{
    return (tkw_number){.negative = value < 0,
                        .magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value};
}

tkw_number tkw_number_read(tkw_kind kind, const void *from)
{
    if (!is_numeric_kind(kind)) return (tkw_number){0};
    float single;
    tkw_number number = {.is_real = kind >= TKW_KIND_F32};
    if (kind == TKW_KIND_F32) number.real = *(float *)memcpy(&single, from, sizeof single);
    if (kind == TKW_KIND_F64) memcpy(&number.real, from, sizeof number.real);
    if (number.is_real) return number;

    uint64_t bits = 0;
    memcpy(&bits, from, size_of(kind));
    const uint64_t sign = is_signed(kind) ? tw_bit(8 * (uint32_t)size_of(kind) - 1) : 0;
    number.negative = bits & sign;
    number.magnitude = number.negative ? 2 * sign - bits : bits;
    if (kind == TKW_KIND_BOOL) number.magnitude = bits != 0;
    return number;
}

double tkw_number_to_double(tkw_number number)
{
    if (number.is_real) return number.real;
    return number.negative ? -(double)number.magnitude : (double)number.magnitude;
}

static bool make_whole(tkw_number *number)
{
    if (!number->is_real) return true;
    const double size = number->real < 0 ? -number->real : number->real;
    if (!(size < TWO_TO_THE_64)) return false;
    *number = (tkw_number){.negative = number->real < 0, .magnitude = (uint64_t)size};
    return equal((double)number->magnitude, size);
}

static bool write_real(tkw_kind kind, void *to, tkw_number number)
{
    const double real = tkw_number_to_double(number);
    tkw_number back = {.is_real = true, .real = real};
    if (!number.is_real && !(make_whole(&back) && back.magnitude == number.magnitude)) return false;
    if (kind == TKW_KIND_F64) return memcpy(to, &real, sizeof real), true;

    const bool finite = real >= -DBL_MAX && real <= DBL_MAX;
    if (finite && (real < -(double)FLT_MAX || real > (double)FLT_MAX)) return false;
    const float single = (float)real;
    if (finite && !equal((double)single, real)) return false;
    return memcpy(to, &single, sizeof single), true;
}

bool tkw_number_write(tkw_kind kind, void *to, tkw_number number)
{
    if (!is_numeric_kind(kind)) return false;
    if (kind >= TKW_KIND_F32) return write_real(kind, to, number);
    number.negative &= number.magnitude != 0;
    if (!make_whole(&number) || (number.negative && !is_signed(kind))) return false;
    const size_t bits = kind == TKW_KIND_BOOL ? 1 : 8 * size_of(kind) - is_signed(kind);
    if (number.magnitude - number.negative > UINT64_MAX >> (64 - bits)) return false;
    memcpy(to, &(uint64_t){number.negative ? 0 - number.magnitude : number.magnitude},
           size_of(kind));
    return true;
}

const tkw_constant *tw_constant_for(const tkw_type *type, tkw_number number)
{
    for (const tkw_constant *constant = type->constants; constant && constant->name; constant++) {
        const tkw_number value = tw_whole_number(constant->value);
        if (value.negative == number.negative && value.magnitude == number.magnitude)
            return constant;
    }
    return NULL;
}
