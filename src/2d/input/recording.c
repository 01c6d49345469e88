/* Input recordings. docs/formats.md specifies the file. */
#include <inttypes.h>

#include "2d/input/feed.h"

enum { VERSION = 2, TAKE_WORDS = 73, CHECKSUM_SIZE = 4 };

static const unsigned char magic[8] = {0x89, 'T', 'K', 'I', '\r', '\n', 0x1a, '\n'};

typedef struct header {
    unsigned char magic[8];
    uint64_t version, steps, first_hash, last_hash;
    int64_t rewound_after;
    uint64_t hash_version; /* not in version 1, whose hashes are of version 1 */
} header;

_Static_assert(sizeof(header) == 56, "the header has no padding");
_Static_assert(offsetof(tw2_take, input) + sizeof(tkw_input) == (size_t)4 * TAKE_WORDS,
               "a take is what the file stores; a new field needs a new version");

/* The CRC-32 of PNG and zip. */
static uint32_t checksum(const unsigned char *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xedb88320U : 0);
    }
    return ~crc;
}

static int64_t rewound_since(const tw2_tape *tape, const tkw_world *world)
{
    return (int64_t)(tape->next_step - tkw_steps(world));
}

/* A take is stored as the words in which it differs from the last. */
void tw2_record_take(tw2_feed *feed, tkw_time delta, const tkw_input *input)
{
    tw2_tape *tape = &feed->recording;
    const tw2_take take = {delta, rewound_since(tape, feed->resource.world), *input};
    const unsigned char *now = (const unsigned char *)&take, *last = (unsigned char *)&tape->last;
    unsigned char bytes[1 + 5 * TAKE_WORDS] = {0};
    size_t size = 1;
    for (size_t word = 0; word < TAKE_WORDS; word++) {
        if (memcmp(now + 4 * word, last + 4 * word, 4) == 0) continue;
        bytes[0]++;
        bytes[size] = (unsigned char)word;
        memcpy(bytes + size + 1, now + 4 * word, 4);
        size += 5;
    }
    tape->torn |= !tw2_append(feed->resource.allocator, &tape->bytes, bytes, size);
    tape->last = take;
    tape->steps++;
    tape->next_step = tkw_steps(feed->resource.world) + 1;
}

/* Into .last. False if it is damaged. */
static bool read_take(tw2_tape *tape)
{
    if (tape->at == tape->bytes.count) return false;
    const uint32_t count = tape->bytes.at[tape->at++];
    if (5 * count > tape->bytes.count - tape->at) return false;
    for (uint32_t i = 0; i < count; i++, tape->at += 5) {
        const size_t word = tape->bytes.at[tape->at];
        if (word >= TAKE_WORDS) return false;
        memcpy((unsigned char *)&tape->last + 4 * word, tape->bytes.at + tape->at + 1, 4);
    }
    return tape->last.delta >= 0;
}

static void erase(const tw2_feed *feed, tw2_tape *tape)
{
    TW_RELEASE(feed->resource.allocator, tape->bytes);
    *tape = (tw2_tape){0};
}

tkw_status tkw_record_begin(tkw_world *world)
{
    if (tkw_refuse_in_batch(world, "tkw_record_begin")) return TKW_ERROR_BUSY;
    tw2_feed *feed = tw2_feed_of(world, "tkw_record_begin", NULL);
    if (!feed) return TKW_ERROR_MISSING;
    erase(feed, &feed->recording);
    feed->recording =
        (tw2_tape){.on = true, .first_hash = tkw_hash(world), .next_step = tkw_steps(world)};
    return TKW_OK;
}

void tkw_record_end(tkw_world *world)
{
    if (tkw_refuse_in_batch(world, "tkw_record_end")) return;
    tw2_feed *feed = tw2_feed_of(world, NULL, NULL);
    if (feed) erase(feed, &feed->recording);
}

tkw_status tkw_record_save(tkw_world *world, const char *path, tkw_error *error)
{
    static const char call[] = "tkw_record_save";
    tw2_succeed(error);
    if (tw2_refuse_in_batch(world, "tkw_record_save", error)) return TKW_ERROR_BUSY;
    const tw2_feed *feed = tw2_feed_of(world, call, error);
    if (!feed) return TKW_ERROR_MISSING;
    const tw2_tape *tape = &feed->recording;
    if (!tape->on)
        return tw2_fail(world, error, TKW_ERROR_MISSING,
                        "%s: nothing is being recorded; call tkw_record_begin first", call);

    header head = {{0},
                   VERSION,
                   tape->steps,
                   tape->first_hash,
                   tkw_hash(world),
                   rewound_since(tape, world),
                   TKW_HASH_VERSION};
    memcpy(head.magic, magic, sizeof magic);
    const tkw_allocator *allocator = feed->resource.allocator;
    tw_bytes file = {0};
    bool whole = !tape->torn && tw2_append(allocator, &file, &head, sizeof head) &&
                 tw2_append(allocator, &file, tape->bytes.at, tape->bytes.count);
    const uint32_t sum = checksum(file.at, file.count);
    whole = whole && tw2_append(allocator, &file, &sum, CHECKSUM_SIZE);
    const tkw_status status = whole
                                  ? tw2_write(world, "recording", path, file.at, file.count, error)
                                  : tw2_fail_memory(world, error, call);
    TW_RELEASE(allocator, file);
    return status;
}

/* Takes the header and the checksum off a file's bytes, and tries all the takes. */
static tkw_status check_file(tkw_world *world, const char *path, tw2_tape *tape, tkw_error *error)
{
    header head = {0};
    const uint32_t size = tape->bytes.count;
    memcpy(&head, tape->bytes.at, TW_MIN(size, sizeof head));
    if (memcmp(head.magic, magic, sizeof magic) != 0)
        return tw2_fail(world, error, TKW_ERROR_DATA,
                        "%s: this is not an input recording; give one from tkw_record_save", path);
    uint32_t sum = 0;
    bool sound = size >= offsetof(header, steps) + CHECKSUM_SIZE; /* all that every version has */
    if (sound) memcpy(&sum, tape->bytes.at + size - CHECKSUM_SIZE, CHECKSUM_SIZE);
    sound = sound && sum == checksum(tape->bytes.at, size - CHECKSUM_SIZE) && head.version;
    if (sound && head.version > VERSION)
        return tw2_fail(world, error, TKW_ERROR_VERSION,
                        "%s: the recording is of version %" PRIu64
                        ", and this library reads up to %d; use a newer one",
                        path, head.version, VERSION);

    tape->at = head.version == 1 ? offsetof(header, hash_version) : sizeof head;
    sound = sound && size >= tape->at + CHECKSUM_SIZE;
    if (sound) tape->bytes.count -= CHECKSUM_SIZE;
    tw2_tape trial = *tape;
    for (uint64_t step = 0; sound && step < head.steps; step++)
        sound = read_take(&trial);
    if (!sound || trial.at != trial.bytes.count)
        return tw2_fail(world, error, TKW_ERROR_DATA,
                        "%s: the recording is cut short or damaged; get another copy", path);
    tape->steps = head.steps;
    tape->first_hash = head.first_hash;
    tape->last_hash = head.last_hash;
    tape->not_comparable = head.version == 1 || head.hash_version != TKW_HASH_VERSION;
    tape->rewound_after = head.rewound_after;
    return TKW_OK;
}

tkw_status tkw_playback_open(tkw_world *world, const char *path, tkw_error *error)
{
    tw2_succeed(error);
    if (tw2_refuse_in_batch(world, "tkw_playback_open", error)) return TKW_ERROR_BUSY;
    tw2_feed *feed = tw2_feed_of(world, "tkw_playback_open", error);
    if (!feed) return TKW_ERROR_MISSING;
    tw2_tape tape = {.next_step = tkw_steps(world)};
    tkw_status status = tw2_read(world, "recording", path ? path : "", &tape.bytes, error);
    if (!status) status = check_file(world, path, &tape, error);
    erase(feed, status ? &tape : &feed->replay);
    if (!status) feed->replay = tape;
    return status;
}

/* Undoes as many steps as the recorded world had, less any that this one has undone by itself. */
static tkw_status follow_rewinds(tkw_world *world, const tw2_tape *tape, int64_t rewound)
{
    const uint64_t goal = tape->next_step - (uint64_t)rewound;
    if (goal == tkw_steps(world)) return TKW_OK;

    /* The history may have skipped steps, so the moment has to be looked for. */
    int back = -tkw_history_get(world).ahead;
    const tkw_snapshot *moment = tkw_history_snapshot(world, back);
    while (moment && tkw_snapshot_steps(moment) != goal)
        moment = tkw_history_snapshot(world, ++back);
    if (!moment)
        return tw2_fail(world, NULL, TKW_ERROR_DESYNC,
                        "tkw_playback_step: after step %" PRIu64 " the recorded world went to a "
                        "moment that is not in this one's history; keep as much history, and "
                        "load only in answer to recorded input",
                        tape->played);
    const tkw_status status = tkw_rewind(world, back);
    if (!status) tkw_end_replay(world);
    return status;
}

tkw_status tkw_playback_step(tkw_world *world)
{
    if (tkw_refuse_in_batch(world, "tkw_playback_step")) return TKW_ERROR_BUSY;
    tw2_feed *feed = tw2_feed_of(world, "tkw_playback_step", NULL);
    if (!feed) return TKW_ERROR_MISSING;
    tw2_tape *tape = &feed->replay;
    if (feed->replayed)
        return tw2_fail(world, NULL, TKW_ERROR_BUSY,
                        "tkw_playback_step inside a callback; call it between steps");
    tw2_tape next = *tape;
    if (tape->played == tape->steps || !read_take(&next))
        return tw2_fail(world, NULL, TKW_ERROR_LIMIT,
                        "tkw_playback_step: no step is left; ask tkw_playback_get first");
    tkw_status status = follow_rewinds(world, tape, next.last.rewound);
    if (status) return status;

    next.played++;
    next.next_step = tkw_steps(world) + 1;
    const tw2_tape before = *tape;
    *tape = next;
    feed->replayed = &next.last.input;
    feed->fresh = true;
    status = tkw_step(world, next.last.delta);
    feed->replayed = NULL;
    if (status == TKW_ERROR_BUSY && tkw_steps(world) != next.next_step) {
        *tape = before; /* the step was refused, so it is still to be played */
        return status;
    }
    if (tape->played < tape->steps) return status;
    const tkw_status ending = follow_rewinds(world, tape, tape->rewound_after);
    return ending ? ending : status;
}

tkw_playback tkw_playback_get(tkw_world *world)
{
    const tw2_feed *feed = tw2_feed_of(world, NULL, NULL);
    if (!feed) return (tkw_playback){0};
    const tw2_tape *tape = &feed->replay;
    return (tkw_playback){tape->steps, tape->steps - tape->played, tape->first_hash,
                          tape->last_hash, tape->not_comparable};
}
