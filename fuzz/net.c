/* Gives a session what a bad peer or a damaged recording could.
 *
 * The first byte chooses the victim and the settings. For a recording, the rest is a list of edits
 * to a good one, whose checksums are then put right. Otherwise a host and two guests play over
 * queues in memory, and the rest is a script that lets time pass, and forges, edits and drops the
 * messages between the host and the first guest. So it reaches each stage through a real handshake.
 */
#define _POSIX_C_SOURCE 200809L
#include <string.h>
#include <tickwork/net.h>
#include <tickwork/tickwork.h>
#include <unistd.h>

#include "net/recording.h"
#include "net/wire.h"
#include "persist/format.h"
#include "support/fuzz.h"

enum { GUEST_IS_VICTIM = 1, RECORDING = 2, LOCKSTEP = 4, SPECTATES = 8, SHORT_DELTA = 16 };
enum { PASS_TIME, FORGE, EDIT, DROP, GO_ASTRAY, STALL, DISCONNECT, COMMANDS };
enum { HOST, SUSPECT, BYSTANDER, PEERS, MOST_QUEUED = 512, MOST_UPDATES = 100 };

typedef enum { WALK = 1, RUN } Gait;

typedef struct {
    bool fire;
    float aim;
    Gait gait;
    char word[3];
} Pad;

typedef struct {
    uint32_t sum;
} Score;

TKW_DESCRIBE_ENUM(Gait, WALK, RUN);
TKW_COMPONENT(Pad, TKW_FIELDS(Pad, fire, aim, TKW_ENUM(gait, Gait), word));
TKW_COMPONENT(Score, TKW_FIELDS(Score, sum));

typedef struct letter {
    tkw_delivery delivery;
    unsigned char bytes[TKW_MAX_MESSAGE + 1];
} letter;

/* A guest's connection has the guest's place in `peers` as its number. */
typedef struct peer {
    tkw_world *world;
    tkw_session *session;
    uint32_t reads, first, end;
    int stalls;
} peer;

static peer peers[PEERS];

static letter *letter_at(const peer *to, uint32_t place)
{
    static letter queues[PEERS][MOST_QUEUED];
    return &queues[to - peers][place % MOST_QUEUED];
}

static void post(peer *to, tkw_delivery_kind kind, uint32_t connection, const void *bytes,
                 size_t size)
{
    if (to->end - to->first == MOST_QUEUED - 1) return;
    letter *made = letter_at(to, to->end++);
    made->delivery = (tkw_delivery){kind, connection, NULL, size};
    if (size) memcpy(made->bytes, bytes, size);
}

/* A message gets a block of its own size, so that a read past its end is found. */
static tkw_delivery receive(void *user)
{
    static void *block;
    peer *one = user;
    free(block);
    block = NULL;
    if (one->first == one->end) return (tkw_delivery){0};
    const letter *next = letter_at(one, one->first++);
    tkw_delivery delivery = next->delivery;
    block = malloc(delivery.size ? delivery.size : 1);
    FUZZ_CHECK(block);
    delivery.bytes = memcpy(block, next->bytes, delivery.size);
    return delivery;
}

static peer *other_end(const peer *one, uint32_t connection)
{
    FUZZ_CHECK(connection == SUSPECT || connection == BYSTANDER);
    return &peers[one == peers ? connection : HOST];
}

static void send_message(void *user, uint32_t connection, const void *bytes, size_t size,
                         bool reliable)
{
    (void)reliable;
    FUZZ_CHECK(size && size <= TKW_MAX_MESSAGE);
    post(other_end(user, connection), TKW_DELIVERY_MESSAGE, connection, bytes, size);
}

static void disconnect(void *user, uint32_t connection)
{
    post(other_end(user, connection), TKW_DELIVERY_DISCONNECTED, connection, NULL, 0);
}

static void ignore(tkw_status status, const char *message, void *user)
{
    (void)status, (void)message, (void)user;
}

static void check_notice(const tkw_session_notice *notice, void *user)
{
    (void)user;
    for (const char *at = notice->message; *at; at++)
        FUZZ_CHECK(*at >= ' ' && *at <= '~');
}

static void read_pad(void *input, int seat, void *user)
{
    const uint32_t reads = ((peer *)user)->reads++;
    *(Pad *)input = (Pad){reads % 3 == 0, (float)seat, reads & 4 ? WALK : RUN, "go"};
}

static void score(tkw_ctx *ctx, tkw_entity player)
{
    const Pad *pad = tkw_peek(ctx->world, player, Pad);
    Score *state = ctx->state;
    state->sum = state->sum * 31 + (uint32_t)pad->gait + pad->fire;
    tkw_set(ctx->world, player, Score, *state);
}

static void open_peer(peer *one, tkw_session_desc desc)
{
    one->world = tkw_world_new(&(tkw_world_desc){.log = ignore, .threads = 1});
    FUZZ_CHECK(one->world);
    tkw_register(one->world, Score);
    tkw_system_add(one->world, &(tkw_system_desc){.name = "score",
                                                  .query.all = TKW_TYPES(tkw_player, Pad),
                                                  .state = TKW_TYPE_OF(Score),
                                                  .each = score});
    desc.input = TKW_TYPE_OF(Pad);
    desc.read_input = read_pad;
    desc.notice = check_notice;
    desc.user = one;
    desc.record = true;
    one->session = tkw_session_open(one->world, &desc, NULL);
    FUZZ_CHECK(one->session || desc.replay);
}

static void close_peer(peer *one)
{
    tkw_session_close(one->session);
    tkw_step(one->world, TKW_SECOND / 60);
    tkw_world_free(one->world);
}

static void open_match(unsigned how)
{
    memset(peers, 0, sizeof peers);
    for (uint32_t i = 0; i < PEERS; i++) {
        open_peer(
            &peers[i],
            (tkw_session_desc){.transport = {receive, send_message, disconnect, .user = &peers[i]},
                               .guest = i != HOST,
                               .no_players = i == SUSPECT && how & SPECTATES,
                               .max_players = TKW_MAX_PLAYERS / 4,
                               .delta = TKW_SECOND / (how & SHORT_DELTA ? 120 : 60),
                               .lockstep = how & LOCKSTEP,
                               .max_world_size = 1 << 20,
                               .timeout = (i == BYSTANDER ? 60 : 1) * TKW_SECOND});
        if (i == HOST) continue;
        post(&peers[i], TKW_DELIVERY_CONNECTED, i, NULL, 0);
        post(&peers[HOST], TKW_DELIVERY_CONNECTED, i, NULL, 0);
    }
}

static void update_all(void)
{
    for (peer *one = peers; one < peers + PEERS; one++) {
        if (one->stalls)
            one->stalls--;
        else
            tkw_session_update(one->session, TKW_SECOND / 60);
    }
}

/* The suspect's message that is so many from the front of a queue, or NULL. */
static letter *waiting_letter(peer *victim, size_t place)
{
    for (uint32_t at = victim->first; at != victim->end; at++) {
        letter *one = letter_at(victim, at);
        if (one->delivery.connection == SUSPECT && one->delivery.size && !place--) return one;
    }
    return NULL;
}

/* One that the script has too few bytes for is filled up with zeros. */
static void forge(peer *victim, twn_reader *script, size_t size)
{
    unsigned char bytes[TKW_MAX_MESSAGE + 1] = {0};
    twn_take_bytes(script, bytes, TW_MIN(size, script->left));
    post(victim, TKW_DELIVERY_MESSAGE, SUSPECT, bytes, size);
}

static void edit_letter(letter *one, twn_reader *script)
{
    const size_t at = (size_t)twn_take(script, 2);
    const unsigned char value = (unsigned char)twn_take(script, 1);
    if (one) one->bytes[at % one->delivery.size] = value;
}

/* A session passes over a message on a connection that it does not know. */
static void drop_letter(letter *one)
{
    if (one) one->delivery = (tkw_delivery){.kind = TKW_DELIVERY_MESSAGE, .connection = PEERS};
}

/* A command is a byte and an operand. Returns how many updates it has taken. */
static int obey(peer *victim, twn_reader *script)
{
    const uint64_t command = twn_take(script, 1) % COMMANDS;
    const size_t operand = (size_t)twn_take(script, 1);
    const int updates = command == PASS_TIME ? 1 + (int)operand % 16 : 0;
    for (int i = 0; i < updates; i++)
        update_all();
    if (command == FORGE) forge(victim, script, operand < 254 ? operand : operand + 946);
    if (command == EDIT) edit_letter(waiting_letter(victim, operand % 4), script);
    if (command == DROP) drop_letter(waiting_letter(victim, operand % 4));
    if (command == GO_ASTRAY) tkw_spawn(peers[SUSPECT].world);
    if (command == STALL) peers[SUSPECT].stalls = (int)operand;
    if (command == DISCONNECT)
        post(victim, operand % 2 ? TKW_DELIVERY_CONNECTED : TKW_DELIVERY_DISCONNECTED, SUSPECT,
             NULL, 0);
    return updates;
}

/* Whatever has passed on the other connection, the host and the bystander stay together. */
static void play_match(unsigned how, twn_reader script)
{
    open_match(how);
    peer *victim = &peers[how & GUEST_IS_VICTIM ? SUSPECT : HOST];
    for (int updates = 0, commands = 0;
         script.left && !script.failed && updates < MOST_UPDATES && commands < MOST_QUEUED / 4;
         commands++)
        updates += obey(victim, &script);
    for (int i = 0; i < 4; i++)
        update_all();
    const tkw_session_info bystander = tkw_session_get(peers[BYSTANDER].session);
    FUZZ_CHECK(tkw_session_get(peers[HOST].session).state == TKW_SESSION_PLAYING);
    FUZZ_CHECK(!bystander.desyncs);
    FUZZ_CHECK(!bystander.ending || bystander.ending == TKW_ENDING_FULL);
    for (peer *one = peers; one < peers + PEERS; one++)
        close_peer(one);
}

static char path[64];

static void remove_recording(void)
{
    remove(path);
}

static const tkw_file *good_recording(void)
{
    static tkw_file file;
    if (file.size) return &file;
    snprintf(path, sizeof path, "fuzz_net_%ld.recording", (long)getpid());
    atexit(remove_recording);
    open_match(0);
    for (int i = 0; i < 20; i++)
        update_all();
    FUZZ_CHECK(tkw_session_save_recording(peers[BYSTANDER].session, path, NULL) == TKW_OK);
    FUZZ_CHECK(tkw_file_read(path, 1 << 20, tkw_world_allocator(peers->world), &file) == 0);
    for (peer *one = peers; one < peers + PEERS; one++)
        close_peer(one);
    return &file;
}

/* The save is where the good recording's header says. */
static void seal(unsigned char *bytes, size_t size)
{
    enum { SIZES_AT = 29, HEADER = 37 };
    twn_reader sizes = {good_recording()->bytes + SIZES_AT, HEADER - SIZES_AT, false};
    unsigned char *save = bytes + HEADER + twn_take_u32(&sizes);
    const size_t summed = twn_take_u32(&sizes) - sizeof(uint64_t);
    memcpy(save + summed, &(uint64_t){tw_save_checksum(TW_FORMAT_VERSION, save, summed)},
           sizeof(uint64_t));
    twn_checksum(bytes + size - TWN_CHECKSUM_SIZE, bytes, size - TWN_CHECKSUM_SIZE);
}

/* An edit is a place of two bytes, and the byte to put there. */
static void play_recording(twn_reader edits)
{
    const size_t size = good_recording()->size;
    const bool is_good = edits.left < 3;
    unsigned char *bytes = malloc(size);
    FUZZ_CHECK(bytes);
    memcpy(bytes, good_recording()->bytes, size);
    while (edits.left >= 3) {
        const size_t at = (size_t)twn_take(&edits, 2) % size;
        bytes[at] = (unsigned char)twn_take(&edits, 1);
    }
    seal(bytes, size);
    FILE *file = fopen(path, "wb");
    FUZZ_CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    free(bytes);
    open_peer(peers, (tkw_session_desc){.replay = path});
    for (int updates = 0; tkw_session_update(peers->session, TKW_SECOND / 4); updates++)
        FUZZ_CHECK(updates < 1000);
    FUZZ_CHECK(!is_good || tkw_session_get(peers->session).ending == TKW_ENDING_LEFT);
    close_peer(peers);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    twn_reader script = {data, size, false};
    const unsigned how = (unsigned)twn_take(&script, 1);
    if (how & RECORDING)
        play_recording(script);
    else
        play_match(how, script);
    return 0;
}
