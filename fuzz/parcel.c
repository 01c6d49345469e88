/* Unpacks damaged parcels, and plays on with any that is accepted.
 *
 * The first byte chooses how. With its lowest bit clear, the rest is a list of edits to a parcel of
 * the caravan, so the target needs no seeds. Otherwise the rest is the parcel. Its size and
 * checksum are then put right, to get past them.
 */
#include "support/damage.h"
#include "support/fuzz.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): a fuzz target is one file */
#include "support/caravan.c"

enum { SKIP_UNKNOWN = 2, ADOPT_UNKNOWN = 4, AS_STRANGER = 16 };

static void ignore(tkw_status status, const char *message, void *user)
{
    (void)status, (void)message, (void)user;
}

static tkw_world *make_world(bool is_stranger)
{
    tkw_world *world = tkw_world_new(&(tkw_world_desc){.log = ignore});
    FUZZ_CHECK(world && (is_stranger || caravan_define(world)));
    return world;
}

static const tkw_buffer *good_parcel(void)
{
    static tkw_buffer parcel;
    if (parcel.size) return &parcel;
    tkw_world *world = make_world(false);
    tkw_entity wagons[WAGONS];
    FUZZ_CHECK(caravan_spawn(world, wagons) && !tkw_step(world, TKW_SECOND / 10));
    FUZZ_CHECK(!tkw_pack(world, &(tkw_pack_desc){&parcel, wagons, .count = WAGONS}, NULL));
    tkw_world_free(world);
    return &parcel;
}

/* Whatever was accepted must also survive a save, another move, and some steps. */
static void play_on(tkw_world *world)
{
    tkw_buffer bytes = {0};
    const uint64_t hash = tkw_hash(world);
    FUZZ_CHECK(!tkw_save_with(world, &(tkw_save_desc){.buffer = &bytes}, NULL));
    FUZZ_CHECK(
        !tkw_load_with(world, &(tkw_load_desc){.bytes = bytes.bytes, .size = bytes.size}, NULL));
    FUZZ_CHECK(tkw_hash(world) == hash);
    const tkw_query all = {.disabled_too = true};
    FUZZ_CHECK(!tkw_pack(world, &(tkw_pack_desc){.buffer = &bytes, .query = &all}, NULL));
    FUZZ_CHECK(
        !tkw_unpack(world, &(tkw_unpack_desc){.bytes = bytes.bytes, .size = bytes.size}, NULL));
    tkw_buffer_free(&bytes);
    for (int step = 0; step < 3 && tkw_step(world, TKW_SECOND / 20) != TKW_ERROR_LIMIT; step++)
        tkw_until_due(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const damaged_file file = damage(data, size, good_parcel(), false);
    const unsigned how = file.how;

    tkw_world *world = make_world(how & AS_STRANGER);
    const uint64_t before = tkw_hash(world);
    tkw_error error;
    const tkw_unpack_desc desc = {.bytes = file.bytes,
                                  .size = file.size,
                                  .skip_unknown = how & SKIP_UNKNOWN,
                                  .adopt_unknown = how & ADOPT_UNKNOWN};
    const tkw_status status = tkw_unpack(world, &desc, &error);
    free(file.bytes);
    FUZZ_CHECK(status == error.status && !status == !*error.message);
    FUZZ_CHECK(!status || tkw_hash(world) == before);
    FUZZ_CHECK(!status || !file.is_intact || how & AS_STRANGER);
    if (!status) play_on(world);
    tkw_world_free(world);
    return 0;
}
