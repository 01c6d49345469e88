#include "world/series.h"

#include "world/change.h"
#include "world/report.h"
#include "world/rows.h"

/* It is aligned to four bytes, after any values. */
typedef struct run {
    uint32_t place, count;
} run;

static uint32_t aligned(uint32_t offset)
{
    return (uint32_t)tw_round_up(offset, _Alignof(run));
}

bool tw_series_begin(tw_queue *queue, tw_operation operation, const tw_store *store, bool each,
                     const void *value)
{
    assert(store || (!each && !value));
    const size_t size = value && !each ? store->size : 0;
    tw_command *command = tw_push_command(queue, operation, store ? store->type : NULL, size);
    if (!command) return false;
    command->form = each ? TW_RUNS_OF_VALUES : TW_RUNS;
    command->has_value = value && !each ? TW_PLAIN_VALUE : TW_NO_VALUE;
    if (size) tw_copy(command + 1, value, size);
    queue->series = (tw_series){.store = store,
                                .operation = each || !value ? operation : TW_SPAWN,
                                .value_size = each ? (uint32_t)store->size : 0,
                                .next_place = TW_FREE,
                                .start = queue->bytes.count - command->size};
    return true;
}

/* A run for the series to go on with. There must be room. */
TW_INLINE void begin_run(tw_queue *queue, uint32_t place)
{
    queue->series.run = aligned(queue->bytes.count);
    *(run *)tw_bytes_at(queue, queue->series.run) = (run){place, 0};
    queue->bytes.count = queue->series.run + (uint32_t)sizeof(run);
}

/* The most that one more entity can take, with the padding that ends a series. */
TW_INLINE size_t room_needed(const tw_queue *queue)
{
    return (size_t)queue->bytes.count + queue->series.value_size + 3 * sizeof(run);
}

TW_INLINE tkw_status append(tw_queue *queue, uint32_t place, uint32_t count, const void *value)
{
    tw_series *series = &queue->series;
    if (place != series->next_place) begin_run(queue, place);
    ((run *)tw_bytes_at(queue, series->run))->count += count;
    series->next_place = place + count;
    if (!series->value_size) return TKW_OK;
    void *to = tw_bytes_at(queue, queue->bytes.count);
    queue->bytes.count += series->value_size;
    return tw_move_value(to, value, series->value_size);
}

bool tw_series_add(tw_queue *queue, uint32_t place, uint32_t count, const void *value)
{
    const tw_command *command = tw_bytes_at(queue, queue->series.start);
    return tw_queue_reserve(queue, room_needed(queue), (tw_operation)command->operation) &&
           !append(queue, place, count, value);
}

/* The padding is shorter than a run, so it cannot be taken for one. */
void tw_series_end(tw_queue *queue)
{
    if (!queue->series.start) return;
    queue->bytes.count = (uint32_t)tw_padded(queue->bytes.count);
    ((tw_command *)tw_bytes_at(queue, queue->series.start))->size =
        queue->bytes.count - queue->series.start;
    ((tw_segment *)tw_bytes_at(queue, queue->segment))->size = queue->bytes.count - queue->segment;
    queue->series = (tw_series){0};
}

tkw_status tw_queue_known(const tw_store *store, tkw_world *world, tkw_entity entity,
                          tw_operation operation, const void *value)
{
    tw_queue *queue = tw_innermost_queue;
    if (TW_LIKELY(queue && queue->world == world && queue->series.operation == operation &&
                  queue->series.store == store && !queue->logging &&
                  room_needed(queue) <= queue->bytes.room && tw_is_alive(world, entity)))
        return append(queue, tw_place_of(world, entity.index), 1, value);
    return tw_queue_change(world, operation, entity, store ? store->type : NULL, value);
}

/* Rows of one page. */
static void apply_rows(tkw_world *world, const tw_command *command, const tw_rows_change *change)
{
    enum { WORTH_A_MASK = 8 };
    if (change->count >= WORTH_A_MASK && tw_change_rows(world, change)) return;
    const unsigned char *value = change->values;
    for (uint32_t row = change->first; row < change->first + change->count; row++) {
        if (tw_test(change->page->alive, row))
            tw_note_failure(world, tw_change(world, change->operation,
                                             tw_handle(world, change->page->entities[row]),
                                             command->type, value));
        if (value) value += change->stride;
    }
}

void tw_series_apply(tkw_world *world, tw_command *command)
{
    const unsigned char *bytes = (const unsigned char *)command;
    const uint32_t size = command->type ? (uint32_t)command->type->size : 0;
    const bool each = command->form == TW_RUNS_OF_VALUES;
    tw_rows_change change = {.operation = (tw_operation)command->operation,
                             .store = tw_known_store(world, command->type),
                             .values = tw_command_value(command),
                             .stride = each ? size : 0};
    uint32_t at = (uint32_t)(sizeof *command + (change.values ? tw_padded(size) : 0));
    while (at + sizeof(run) <= command->size) {
        run left = *(const run *)(const void *)(bytes + at);
        for (at += sizeof left; left.count;
             left.place += change.count, left.count -= change.count) {
            change.page = world->pages.at[left.place >> TW_ROW_BITS];
            change.first = left.place % TW_PAGE_ROWS;
            change.count = TW_MIN(left.count, TW_PAGE_ROWS - change.first);
            if (each) change.values = bytes + at;
            apply_rows(world, command, &change);
            at += (uint32_t)(change.count * change.stride);
        }
        at = aligned(at);
    }
}
