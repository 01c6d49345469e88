/* tkw_parallel: a module's own work, on the threads that run batches. */
#include <tickwork/module.h>

#include "schedule/schedule.h"
#include "schedule/stage.h"
#include "schedule/workers.h"

typedef struct task_list {
    void (*task)(size_t index, void *user);
    void *user;
    size_t count;
    _Atomic size_t next;
} task_list;

static void run_tasks(tw_worker *worker, void *data)
{
    (void)worker;
    task_list *list = data;
    for (size_t at;
         (at = atomic_fetch_add_explicit(&list->next, 1, memory_order_relaxed)) < list->count;)
        list->task(at, list->user);
}

/* The world is in a stage meanwhile, on one thread too, so that it changes nothing of its own. No
 * thread has a queue, so every change is refused. */
void tkw_parallel(tkw_world *world, size_t count, void (*task)(size_t index, void *user),
                  void *user)
{
    task_list list = {task, user, task ? count : 0, 0};
    if (world->guards & TW_IN_STAGE) {
        run_tasks(NULL, &list);
        return;
    }
    tw_workers *pool = world->schedule->workers;
    tw_begin_stage(world);
    if (pool->count > 1 && list.count > 1)
        tw_workers_run(pool, (uint32_t)TW_MIN(pool->count, list.count), run_tasks, &list);
    else
        run_tasks(NULL, &list);
    tw_end_stage(world);
}
