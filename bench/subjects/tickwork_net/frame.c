/* A guest's frames in a session in which every guess is wrong. The host is not timed. */
#include <stdlib.h>
#include <string.h>
#include <tickwork/net.h>

#include "harness/host.h"
#include "subjects/subjects.h"
#include "subjects/tickwork/world.h"

/* The delays are in frames. They make the guest roll back REPLAYED_STEPS. */
enum { TO_GUEST = 3, TO_HOST = 4 };
enum { SET_UP_FRAMES = 400, QUEUE = 512, COPIED_FOR_EACH_ENTITY = 320 };

typedef struct Pad {
    uint64_t buttons;
} Pad;

TKW_COMPONENT(Pad, TKW_FIELDS(Pad, buttons));

typedef struct message {
    int due;
    size_t size;
    unsigned char bytes[TKW_MAX_MESSAGE];
} message;

typedef struct peer {
    tkw_world *world;
    tkw_session *session;
    struct peer *other;
    int frame, delay;
    bool connected;
    size_t first, end;
    message inbox[QUEUE];
} peer;

static tkw_delivery receive(void *user)
{
    peer *own = user;
    if (!own->connected) {
        own->connected = true;
        return (tkw_delivery){.kind = TKW_DELIVERY_CONNECTED};
    }
    const message *next = &own->inbox[own->first % QUEUE];
    if (own->first == own->end || next->due > own->frame) return (tkw_delivery){0};
    own->first++;
    return (tkw_delivery){TKW_DELIVERY_MESSAGE, 0, next->bytes, next->size};
}

static void send_message(void *user, uint32_t connection, const void *bytes, size_t size,
                         bool reliable)
{
    (void)connection, (void)reliable;
    const peer *own = user;
    if (own->other->end - own->other->first == QUEUE) host_fail("the link is full");
    message *last = &own->other->inbox[own->other->end++ % QUEUE];
    last->due = own->frame + own->delay;
    last->size = size;
    memcpy(last->bytes, bytes, size);
}

static void disconnect(void *user, uint32_t connection)
{
    (void)user, (void)connection;
}

static void read_pad(void *input, int seat, void *user)
{
    (void)seat;
    ((Pad *)input)->buttons = (uint64_t)((const peer *)user)->frame;
}

static void open_peer(bench_run *run, peer *own, peer *other, bool guest)
{
    own->other = other;
    own->delay = guest ? TO_HOST : TO_GUEST;
    own->world = tickwork_quiet_world(run, 0);
    own->session = tkw_session_open(
        own->world,
        &(tkw_session_desc){.input = TKW_TYPE_OF(Pad),
                            .read_input = read_pad,
                            .user = own,
                            .transport = {receive, send_message, disconnect, .user = own},
                            .guest = guest,
                            .delta = TKW_SECOND / STEPS_PER_SECOND},
        NULL);
}

static bool update(peer *own)
{
    own->frame++;
    return tkw_session_update(own->session, TKW_SECOND / STEPS_PER_SECOND);
}

static void guests_frames(bench_run *run)
{
    peer *host = calloc(2, sizeof *host), *guest = host + 1;
    if (!host) host_fail("out of memory");
    open_peer(run, host, guest, false);
    open_peer(run, guest, host, true);
    for (int frame = 0; frame < SET_UP_FRAMES; frame++)
        update(host), update(guest);
    while (run_step(run)) {
        run_pause(run);
        update(host);
        run_resume(run);
        update(guest);
        if (tkw_session_get(guest->session).rollback != REPLAYED_STEPS)
            host_fail("a frame has not rolled back as far as the row says");
    }
    tkw_session_close(host->session);
    while (update(guest))
        continue;
    tkw_session_close(guest->session);
    tkw_world_free(host->world);
    tickwork_quiet_finish(guest->world, run);
    free(host);
}

/* A second world, which is not timed, gives the checksum. */
void tickwork_bare_steps_and_copy(bench_run *run)
{
    tkw_world *timed = tickwork_quiet_world(run, 0), *counted = tickwork_quiet_world(run, 0);
    const size_t size = (size_t)run->job.entities * COPIED_FOR_EACH_ENTITY;
    unsigned char *from = malloc(2 * size);
    if (!from) host_fail("out of memory");
    memset(from, 1, size);
    memset(from + size, 0, size);
    for (int frame = 0; frame < SET_UP_FRAMES + run->job.warm_up + run->job.steps; frame++)
        world_step(counted);
    while (run_step(run)) {
        for (int i = 0; i <= REPLAYED_STEPS; i++)
            world_step(timed);
        memcpy(from + size, from, size);
    }
    if (memcmp(from + size, from, size) != 0) host_fail("the copy differs");
    free(from);
    tkw_world_free(timed);
    tickwork_quiet_finish(counted, run);
}

const bench_way tickwork_net_ways[] = {
    {WORK_NET_FRAME, "tkw_session_update", guests_frames, 0, 0},
    {0},
};
