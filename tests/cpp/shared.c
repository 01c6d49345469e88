#include "shared.h"

typedef struct {
    tkw_string title;
    TKW_ARRAY_OF(int32_t) numbers;
} Diary;

TKW_COMPONENT(Fuel, TKW_FIELDS(Fuel, litres));
TKW_COMPONENT(Diary, TKW_FIELDS(Diary, TKW_STRING(title), TKW_GROWABLE(numbers)));
TKW_TAG(Parked);

tkw_status write_diary_in_c(tkw_world *world, tkw_entity entity, int32_t number)
{
    Diary *diary = tkw_get(world, entity, Diary);
    if (!diary) return TKW_ERROR_MISSING;
    const tkw_status status = tkw_push(world, &diary->numbers, int32_t, number);
    return status ? status : tkw_string_set(world, &diary->title, "from C");
}
