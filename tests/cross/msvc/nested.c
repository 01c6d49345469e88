/* A program whose own descriptor nests one that lies in a DLL. */
#include <tickwork/tickwork.h>
#include <tickwork/transform.h>

typedef struct {
    tkw_point goal;
} Order;
TKW_COMPONENT(Order, TKW_FIELDS(Order, TKW_STRUCT(goal, tkw_point)));

int main(void)
{
    tkw_world *world = tkw_world_new(NULL);
    const tkw_entity entity = tkw_spawn(world);
    tkw_set(world, entity, Order, {{0, 0}});
    tkw_act(world, entity, TKW_TWEEN_TO(Order, goal.y, 8, TKW_SECOND));
    tkw_step(world, TKW_SECOND / 2);
    const bool passed =
        !tkw_last_failure(world) && (int)tkw_peek(world, entity, Order)->goal.y == 4;
    tkw_world_free(world);
    return !passed;
}
