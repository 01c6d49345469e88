// Without tickwork.hpp, a descriptor can have any name that it can in C. from_cpp.cpp calls this.
#include <tickwork/tickwork.h>

template <class T> struct Chosen {
};
typedef float Triple[3];

TKW_EXTERN(2D);
TKW_TAG(Chosen);
TKW_TAG(static);
TKW_TAG(2D);
TKW_COMPONENT(Triple);

bool any_name_of_c_works(tkw_world *world)
{
    const tkw_entity e = tkw_spawn(world);
    tkw_query query{};
    query.all = TKW_TYPES(Chosen, static, 2D, Triple);
    const tkw_action_desc later = TKW_SERIAL(TKW_WAIT(1), TKW_SET(Triple, {4, 5, 6}));
    return !tkw_add(world, e, Chosen) && !tkw_add(world, e, static) && !tkw_add(world, e, 2D) &&
           !tkw_set(world, e, Triple, {1, 2, 3}) && tkw_act(world, e, later).index &&
           !tkw_step(world, 1) && tkw_count(world, &query) == 1 &&
           (*tkw_get(world, e, Triple))[2] == 6;
}
