#include "time/wheel.h"

#include <tickwork/system.h>

#include "time/clock.h"

/* A slot of the lowest level is 2^22 units, or 5.9 ms. Each level's are 64 times as wide. */
enum { FIRST_SHIFT = 22, LEVEL_SHIFT = 6 };

/* A wheel with more than a crowd of deadlines does not stay in the cache. */
enum { CROWD = 4096, FETCH_AHEAD = 64, ONE_REPEAT = TW_PAUSE_REASONS + 1 };

enum { LONGEST_SEARCH = 256 };

/* A place is zero for none, IN_HEAP plus an index, or one more than a position in the chunks. */
#define IN_HEAP 0x80000000U

static int64_t slot_of(tkw_time time, uint32_t level)
{
    return time >> (FIRST_SHIFT + LEVEL_SHIFT * level);
}

static uint32_t bucket_of(int64_t slot, uint32_t level)
{
    return level * TW_WHEEL_SLOTS + (uint32_t)(slot & (TW_WHEEL_SLOTS - 1));
}

static uint32_t *place_of(const tw_wheel *wheel, uint32_t id)
{
    return &wheel->places.at[wheel->blocks.at[id / TW_ID_BLOCK] - TW_ID_BLOCK + id % TW_ID_BLOCK];
}

static bool has_place(const tw_wheel *wheel, uint32_t id)
{
    return id / TW_ID_BLOCK < wheel->blocks.count && wheel->blocks.at[id / TW_ID_BLOCK];
}

bool tw_wheel_reserve(tw_wheel *wheel, const tkw_allocator *allocator, uint32_t id, size_t count)
{
    /* Enough for any spread over the buckets. */
    const size_t chunks = count / TW_CHUNK_DEADLINES + TW_MIN(count, (size_t)TW_BUCKETS);
    if (chunks >= IN_HEAP / TW_CHUNK_DEADLINES || !TW_RESERVE(allocator, wheel->chunks, chunks))
        return false;
    if (has_place(wheel, id)) return true;
    if (!tw_tracker_reserve(&wheel->deadline_marks, allocator,
                            (size_t)(id | (TW_ID_BLOCK - 1)) / TW_IDS_PER_GROUP + 1) ||
        !TW_EXTEND(allocator, wheel->blocks, (size_t)id / TW_ID_BLOCK + 1) ||
        !TW_EXTEND(allocator, wheel->places, (size_t)wheel->places.count + TW_ID_BLOCK))
        return false;
    wheel->blocks.at[id / TW_ID_BLOCK] = wheel->places.count;
    tw_mark_group(&wheel->block_marks, id / TW_ID_BLOCK / TW_ID_BLOCKS_PER_GROUP);
    return true;
}

void tw_wheel_release(tw_wheel *wheel, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, wheel->chunks);
    TW_RELEASE(allocator, wheel->heap);
    TW_RELEASE(allocator, wheel->blocks);
    TW_RELEASE(allocator, wheel->places);
    tw_tracker_release(&wheel->deadline_marks, allocator);
    tw_tracker_release(&wheel->block_marks, allocator);
}

/* Field by field, so that a deadline in hand stays in registers. Copied whole, it goes through the
 * stack, and that load must wait for every store before it, most of which miss the cache. */
TW_INLINE void copy_deadline(tw_deadline *to, const tw_deadline *from)
{
    to->due = from->due;
    to->order = from->order;
    to->id = from->id;
    to->marks = from->marks;
}

TW_INLINE void bucket_push(tw_wheel *wheel, uint32_t index, const tw_deadline *deadline)
{
    tw_bucket *bucket = &wheel->buckets[index];
    const uint32_t offset = bucket->count++ % TW_CHUNK_DEADLINES;
    if (!offset) {
        const uint32_t chunk = wheel->free_chunk ? wheel->free_chunk - 1 : wheel->chunks.count++;
        assert(chunk < wheel->chunks.room);
        if (wheel->free_chunk) wheel->free_chunk = wheel->chunks.at[chunk].next;
        wheel->chunks.at[chunk].next = bucket->first;
        wheel->chunks.at[chunk].bucket = index;
        bucket->first = chunk;
        tw_set(wheel->occupied, index);
    }
    copy_deadline(&wheel->chunks.at[bucket->first].deadlines[offset], deadline);
    TW_PREFETCH(
        &wheel->chunks.at[bucket->first].deadlines[TW_MIN(offset + 3, TW_CHUNK_DEADLINES - 1)]);
    *place_of(wheel, deadline->id) = bucket->first * TW_CHUNK_DEADLINES + offset + 1;
}

TW_INLINE tw_deadline bucket_pop(tw_wheel *wheel, uint32_t index)
{
    tw_bucket *bucket = &wheel->buckets[index];
    const uint32_t first = bucket->first, offset = --bucket->count % TW_CHUNK_DEADLINES;
    tw_chunk *chunk = &wheel->chunks.at[first];
    if (!offset) {
        bucket->first = chunk->next;
        chunk->next = wheel->free_chunk;
        wheel->free_chunk = first + 1;
        if (!bucket->count) tw_clear(wheel->occupied, index);
    }
    tw_deadline deadline;
    copy_deadline(&deadline, &chunk->deadlines[offset]);
    return deadline;
}

static bool precedes(const tw_deadline *a, const tw_deadline *b)
{
    return (a->due < b->due) | ((a->due == b->due) & (a->order < b->order)); /* with no branch */
}

TW_INLINE void heap_put(tw_wheel *wheel, uint32_t at, const tw_deadline *deadline)
{
    copy_deadline(&wheel->heap.at[at], deadline);
    *place_of(wheel, deadline->id) = IN_HEAP | at;
}

TW_INLINE void heap_raise(tw_wheel *wheel, uint32_t at, const tw_deadline *deadline)
{
    for (; at && precedes(deadline, &wheel->heap.at[(at - 1) / 2]); at = (at - 1) / 2)
        heap_put(wheel, at, &wheel->heap.at[(at - 1) / 2]);
    heap_put(wheel, at, deadline);
}

/* The gap sinks to a leaf, and the last deadline rises from there, which is seldom far. */
static void heap_erase(tw_wheel *wheel, uint32_t at)
{
    const uint32_t count = --wheel->heap.count;
    const tw_deadline *heap = wheel->heap.at;
    tw_deadline last;
    copy_deadline(&last, &heap[count]);
    if (at == count) return;
    for (uint32_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && precedes(&heap[child + 1], &heap[child]);
        heap_put(wheel, at, &heap[child]);
    }
    heap_raise(wheel, at, &last);
}

static bool is_near(const tw_wheel *wheel, tkw_time due)
{
    return due <= wheel->now || slot_of(due, 0) == slot_of(wheel->now, 0);
}

/* Puts a running deadline in the lowest level that reaches it. */
TW_INLINE void file(tw_wheel *wheel, const tw_deadline *deadline)
{
    if (is_near(wheel, deadline->due)) {
        if (wheel->heap.count < wheel->heap.room)
            heap_raise(wheel, wheel->heap.count++, deadline);
        else
            bucket_push(wheel, TW_SPILLED, deadline);
        return;
    }
    uint32_t level = 0;
    while (slot_of(deadline->due, level) - slot_of(wheel->now, level) >= TW_WHEEL_SLOTS)
        level++;
    bucket_push(wheel, bucket_of(slot_of(deadline->due, level), level), deadline);
}

static void count_in(tw_wheel *wheel, const tw_deadline *deadline)
{
    wheel->count++;
    tw_mark_group(&wheel->deadline_marks, deadline->id / TW_IDS_PER_GROUP);
    if (!tw_pauses(deadline) && deadline->due < wheel->earliest) wheel->earliest = deadline->due;
}

static void count_out(tw_wheel *wheel, const tw_deadline *deadline)
{
    wheel->count--;
    tw_mark_group(&wheel->deadline_marks, deadline->id / TW_IDS_PER_GROUP);
    if (deadline->due == wheel->earliest) wheel->earliest = 0;
    *place_of(wheel, deadline->id) = 0;
}

/* During a run the heap is kept for repeats, so that one always has the room that it left. */
TW_INLINE void insert_deadline(tw_wheel *wheel, tw_deadline deadline)
{
    count_in(wheel, &deadline);
    if (tw_pauses(&deadline))
        bucket_push(wheel, TW_PAUSED, &deadline);
    else if (wheel->running && is_near(wheel, deadline.due))
        bucket_push(wheel, TW_HELD, &deadline);
    else
        file(wheel, &deadline);
}

void tw_wheel_insert(tw_wheel *wheel, tw_deadline deadline)
{
    deadline.marks &= TW_PAUSE_REASONS;
    insert_deadline(wheel, deadline);
}

void tw_wheel_arm(tw_wheel *wheel, uint32_t id, tkw_time due)
{
    assert(!tw_wheel_find(wheel, id));
    insert_deadline(wheel, (tw_deadline){.due = due, .order = wheel->orders++, .id = id});
}

void tw_wheel_repeat(tw_wheel *wheel, const tw_deadline *taken, tkw_time due)
{
    if (due > wheel->now || taken->marks / ONE_REPEAT + 1 >= TKW_MAX_REPEATS) {
        tw_wheel_arm(wheel, taken->id, due);
        return;
    }
    tw_deadline deadline = *taken;
    deadline.due = due;
    deadline.order = wheel->orders++;
    deadline.marks += ONE_REPEAT;
    count_in(wheel, &deadline);
    file(wheel, &deadline);
}

static tw_deadline *deadline_at(const tw_wheel *wheel, uint32_t place)
{
    if (place & IN_HEAP) return &wheel->heap.at[place & ~IN_HEAP];
    return &wheel->chunks.at[(place - 1) / TW_CHUNK_DEADLINES]
                .deadlines[(place - 1) % TW_CHUNK_DEADLINES];
}

const tw_deadline *tw_wheel_find(const tw_wheel *wheel, uint32_t id)
{
    const uint32_t place = has_place(wheel, id) ? *place_of(wheel, id) : 0;
    return place ? deadline_at(wheel, place) : NULL;
}

void tw_wheel_fetch_groups(const void *state, const uint32_t *groups, uint32_t count)
{
    const tw_wheel *wheel = state;
    for (uint32_t i = 0; i < count; i++)
        if (has_place(wheel, groups[i] * TW_IDS_PER_GROUP))
            TW_PREFETCH(place_of(wheel, groups[i] * TW_IDS_PER_GROUP));
    for (uint32_t i = 0; i < count; i++) {
        if (!has_place(wheel, groups[i] * TW_IDS_PER_GROUP)) continue;
        const uint32_t *places = place_of(wheel, groups[i] * TW_IDS_PER_GROUP);
        for (uint32_t at = 0; at < TW_IDS_PER_GROUP; at++) {
            if (!places[at]) continue;
            TW_PREFETCH(&deadline_at(wheel, places[at])->due);
            TW_PREFETCH(&deadline_at(wheel, places[at])->marks);
        }
    }
}

void tw_wheel_cancel(tw_wheel *wheel, uint32_t id)
{
    const uint32_t place = has_place(wheel, id) ? *place_of(wheel, id) : 0;
    if (!place) return;
    tw_deadline *deadline = deadline_at(wheel, place);
    count_out(wheel, deadline);
    if (place & IN_HEAP) {
        heap_erase(wheel, place & ~IN_HEAP);
        return;
    }
    const tw_deadline last =
        bucket_pop(wheel, wheel->chunks.at[(place - 1) / TW_CHUNK_DEADLINES].bucket);
    if (last.id == id) return;
    *deadline = last;
    *place_of(wheel, last.id) = place;
}

void tw_wheel_set_pauses(tw_wheel *wheel, uint32_t id, uint32_t pauses, tkw_time now)
{
    const tw_deadline *found = tw_wheel_find(wheel, id);
    if (!found || tw_pauses(found) == pauses) return;
    tw_deadline deadline = *found;
    tw_wheel_cancel(wheel, id);
    if (!tw_pauses(&deadline)) deadline.due = tw_later(deadline.due, -now);
    if (!pauses) deadline.due = TW_MIN(tw_later(deadline.due, now), TKW_NEVER - 1);
    deadline.marks = pauses;
    tw_wheel_insert(wheel, deadline);
}

tkw_time tw_wheel_left(const tw_wheel *wheel, uint32_t id, tkw_time now)
{
    const tw_deadline *deadline = tw_wheel_find(wheel, id);
    return deadline ? tw_time_left(tw_pauses(deadline) ? 0 : now, deadline->due) : TKW_NEVER;
}

/* Starts the cache misses of moving a bucket's next `count` deadlines, so that they overlap. */
static void fetch_deadlines(const tw_wheel *wheel, uint32_t bucket, uint32_t count)
{
    const tw_chunk *chunk = &wheel->chunks.at[wheel->buckets[bucket].first];
    for (uint32_t left = wheel->buckets[bucket].count, end = left - count; left-- > end;) {
        TW_PREFETCH(place_of(wheel, chunk->deadlines[left % TW_CHUNK_DEADLINES].id));
        if (left % TW_CHUNK_DEADLINES || !left) continue;
        chunk = &wheel->chunks.at[chunk->next];
        tw_prefetch_bytes(chunk, sizeof *chunk);
    }
}

/* Files `count` of a bucket's deadlines again. None may come back to it. */
static void refile(tw_wheel *wheel, uint32_t bucket, uint32_t count)
{
    for (uint32_t done = 0; done < count; done++) {
        if (done % FETCH_AHEAD == 0)
            fetch_deadlines(wheel, bucket, TW_MIN(count - done, FETCH_AHEAD));
        const tw_deadline deadline = bucket_pop(wheel, bucket);
        file(wheel, &deadline);
    }
}

static const uint64_t *ring_of(const tw_wheel *wheel, uint32_t level)
{
    return wheel->occupied + (size_t)level * (TW_WHEEL_SLOTS / 64);
}

static bool is_empty_level(const tw_wheel *wheel, uint32_t level)
{
    return !(ring_of(wheel, level)[0] | ring_of(wheel, level)[1]);
}

/* How many slots after `from` a level's first occupied one is, or TW_WHEEL_SLOTS. */
static uint32_t slots_until_occupied(const tw_wheel *wheel, uint32_t level, int64_t from)
{
    if (is_empty_level(wheel, level)) return TW_WHEEL_SLOTS;
    const uint64_t *ring = ring_of(wheel, level);
    const uint32_t start = (uint32_t)(from & (TW_WHEEL_SLOTS - 1));
    uint32_t found = tw_next_set(ring, TW_WHEEL_SLOTS / 64, start);
    if (found == TW_NO_BIT) found = tw_next_set(ring, TW_WHEEL_SLOTS / 64, 0);
    return (found - start) % TW_WHEEL_SLOTS;
}

/* Empties the slots that time has reached. Their deadlines go to the heap or to lower levels. */
static void empty_passed_slots(tw_wheel *wheel, const tkw_allocator *allocator, uint32_t level,
                               tkw_time before)
{
    const int64_t first = slot_of(before, level), passed = slot_of(wheel->now, level) - first;
    for (;;) {
        const uint32_t ahead = slots_until_occupied(wheel, level, first);
        if (ahead == TW_WHEEL_SLOTS || ahead > passed) return;
        const uint32_t bucket = bucket_of(first + ahead, level),
                       count = wheel->buckets[bucket].count;
        if (!level) (void)TW_RESERVE(allocator, wheel->heap, (size_t)wheel->heap.count + count);
        refile(wheel, bucket, count);
    }
}

/* Moves a share of a level's next slot down, so that it is empty by the time that it is reached and
 * no one step has to move it all. */
static void drain_next_slot(tw_wheel *wheel, uint32_t level, tkw_time elapsed)
{
    const int64_t next = slot_of(wheel->now, level) + 1;
    const uint32_t bucket = bucket_of(next, level), count = wheel->buckets[bucket].count;
    if (!count) return;
    const tkw_time left = (next << (FIRST_SHIFT + LEVEL_SHIFT * level)) - wheel->now;
    refile(wheel, bucket, (uint32_t)((count - 1) / (left / elapsed + 1) + 1));
}

static void fetch_first_chunk(const tw_wheel *wheel, int64_t slot, uint32_t level)
{
    const tw_bucket *bucket = &wheel->buckets[bucket_of(slot, level)];
    if (!bucket->count) return;
    const size_t used = (bucket->count - 1) % TW_CHUNK_DEADLINES + 1;
    tw_prefetch_bytes(&wheel->chunks.at[bucket->first],
                      offsetof(tw_chunk, deadlines) + used * sizeof(tw_deadline));
}

static void turn(tw_wheel *wheel, const tkw_allocator *allocator, tkw_time before)
{
    uint32_t levels = TW_WHEEL_LEVELS;
    while (levels && is_empty_level(wheel, levels - 1))
        levels--;
    const int64_t now = slot_of(wheel->now, 0);
    for (int64_t slot = TW_MAX(slot_of(before, 0), now - 4); wheel->count > CROWD && slot++ < now;)
        fetch_first_chunk(wheel, slot, 0);
    for (uint32_t level = 1; wheel->count > CROWD && level < levels; level++)
        fetch_first_chunk(wheel, slot_of(wheel->now, level) + 1, level);

    for (uint32_t level = 0; level < levels && slot_of(wheel->now, level) != slot_of(before, level);
         level++)
        empty_passed_slots(wheel, allocator, level, before);
    const tkw_time elapsed = TW_MAX(wheel->now - before, (tkw_time)1 << FIRST_SHIFT);
    for (uint32_t level = 1; level < levels; level++)
        drain_next_slot(wheel, level, elapsed);
}

/* The slots that time has gone back over stand for later ones than they should, by a whole turn of
 * their level. Their deadlines go up to levels that reach them. */
static TW_NOINLINE void turn_back(tw_wheel *wheel, tkw_time before)
{
    for (uint32_t level = TW_WHEEL_LEVELS; level-- > 0;) {
        const int64_t now = slot_of(wheel->now, level);
        for (int64_t slot = now; slot < slot_of(before, level) && slot < now + TW_WHEEL_SLOTS;
             slot++)
            refile(wheel, bucket_of(slot, level), wheel->buckets[bucket_of(slot, level)].count);
    }
}

bool tw_wheel_advance(tw_wheel *wheel, const tkw_allocator *allocator, tkw_time now)
{
    const tkw_time before = wheel->now;
    wheel->now = now;
    if (TW_UNLIKELY(now < before))
        turn_back(wheel, before);
    else if (slot_of(now, 0) != slot_of(before, 0) && wheel->count)
        turn(wheel, allocator, before);

    const uint32_t spilled = wheel->buckets[TW_SPILLED].count;
    if (!spilled) return true;
    if (!TW_RESERVE(allocator, wheel->heap, (size_t)wheel->heap.count + spilled)) return false;
    refile(wheel, TW_SPILLED, spilled);
    return true;
}

uint32_t tw_wheel_peek(const tw_wheel *wheel, uint32_t *ids, uint32_t most)
{
    uint32_t count = 0;
    for (uint32_t at = 0, end = 1; at < end && at < wheel->heap.count && at < most; at++) {
        const bool due = wheel->heap.at[at].due <= wheel->now;
        ids[count] = wheel->heap.at[at].id;
        count += due;
        end = due ? 2 * at + 3 : end;
    }
    return count;
}

void tw_wheel_begin_run(tw_wheel *wheel)
{
    wheel->running = true;
}

tw_deadline tw_wheel_take(tw_wheel *wheel)
{
    const tw_deadline deadline = wheel->heap.at[0];
    count_out(wheel, &deadline);
    heap_erase(wheel, 0);
    return deadline;
}

void tw_wheel_end_run(tw_wheel *wheel)
{
    wheel->running = false;
    refile(wheel, TW_HELD, wheel->buckets[TW_HELD].count);
}

static tkw_time earliest_in(const tw_wheel *wheel, uint32_t index, tkw_time earliest)
{
    uint32_t chunk = wheel->buckets[index].first;
    for (uint32_t left = wheel->buckets[index].count; left--;) {
        earliest =
            TW_MIN(earliest, wheel->chunks.at[chunk].deadlines[left % TW_CHUNK_DEADLINES].due);
        if (left % TW_CHUNK_DEADLINES == 0) chunk = wheel->chunks.at[chunk].next;
    }
    return earliest;
}

/* A crowded slot goes to the heap when it is searched, so that it is not searched again. */
static tkw_time search_slot(tw_wheel *wheel, const tkw_allocator *allocator, uint32_t bucket,
                            tkw_time earliest)
{
    const uint32_t count = wheel->buckets[bucket].count;
    if (count <= LONGEST_SEARCH || wheel->running ||
        !TW_RESERVE(allocator, wheel->heap, (size_t)wheel->heap.count + count))
        return earliest_in(wheel, bucket, earliest);
    for (uint32_t left = count; left; left--) {
        const tw_deadline deadline = bucket_pop(wheel, bucket);
        heap_raise(wheel, wheel->heap.count++, &deadline);
    }
    return TW_MIN(earliest, wheel->heap.at[0].due);
}

tkw_time tw_wheel_earliest(tw_wheel *wheel, const tkw_allocator *allocator)
{
    if (wheel->earliest) return wheel->earliest;
    tkw_time earliest = wheel->heap.count ? wheel->heap.at[0].due : TKW_NEVER;
    earliest = earliest_in(wheel, TW_HELD, earliest_in(wheel, TW_SPILLED, earliest));
    for (uint32_t level = 0; level < TW_WHEEL_LEVELS; level++) {
        const int64_t now = slot_of(wheel->now, level);
        const uint32_t ahead = slots_until_occupied(wheel, level, now);
        if (ahead < TW_WHEEL_SLOTS && earliest > 0 && now + ahead <= slot_of(earliest, level))
            earliest = search_slot(wheel, allocator, bucket_of(now + ahead, level), earliest);
    }
    return wheel->earliest = earliest;
}

static void visit_some(const tw_deadline *deadlines, uint32_t count, tkw_time now, tkw_time within,
                       tw_deadline_visit *visit, void *data)
{
    for (const tw_deadline *deadline = deadlines; count--; deadline++) {
        const tkw_time left = tw_time_left(tw_pauses(deadline) ? 0 : now, deadline->due);
        if (left <= within) visit(deadline, left, data);
    }
}

void tw_wheel_visit(const tw_wheel *wheel, tkw_time now, tkw_time within, tw_deadline_visit *visit,
                    void *data)
{
    const tkw_time horizon = tw_later(now, within);
    visit_some(wheel->heap.at, wheel->heap.count, now, within, visit, data);
    TW_FOR_BITS (index, wheel->occupied, TW_LENGTH(wheel->occupied)) {
        const uint32_t level = index / TW_WHEEL_SLOTS;
        const tw_chunk *chunk = &wheel->chunks.at[wheel->buckets[index].first];
        if (index < TW_HELD && slot_of(chunk->deadlines[0].due, level) > slot_of(horizon, level))
            continue;
        for (uint32_t left = wheel->buckets[index].count; left;) {
            const uint32_t count = (left - 1) % TW_CHUNK_DEADLINES + 1;
            visit_some(chunk->deadlines, count, now, within, visit, data);
            if (left -= count) chunk = &wheel->chunks.at[chunk->next];
        }
    }
}
