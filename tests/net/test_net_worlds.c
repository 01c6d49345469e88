/* Joining a world that has every kind of state: phases, timers, actions, pairs and prefabs. */
#include "net/match.h"
#include "support/pairing.h"
#include "support/playground.h"

/* Pairs follow the players' inputs, so rollbacks change them. */
static void court(tkw_ctx *ctx, tkw_entity player)
{
    const int x = tkw_peek(ctx->world, player, Pad)->x > 0;
    const tkw_entity first = tkw_player_entity(ctx->world, 0);
    if (!tkw_same(player, first)) put_amount(ctx->world, player, TKW_TYPE_OF(Likes), first, x);
}

static peer *add_playground_peer(int threads)
{
    peer *one = add_bare_peer(threads);
    playground_define(one->world, 40);
    assert_true(register_relations(one->world, false));
    tkw_system_add(
        one->world,
        &(tkw_system_desc){.name = "court", .query.all = TKW_TYPES(tkw_player), .each = court});
    return one;
}

TEST(every_kind_of_state_survives_a_late_join_rollbacks_and_a_recovery)
{
    begin_match(1);
    assert_ok(playground_play(add_playground_peer(1)->world, 50));
    open_host(peers, (tkw_session_desc){0});
    run_frames(40);
    const peer *fresh = open_guest(add_playground_peer(2), fair_link, (tkw_session_desc){0});
    run_frames(60);
    peer *used = add_playground_peer(1);
    assert_ok(playground_play(used->world, 200));
    open_guest(used, fair_link, (tkw_session_desc){0});
    run_frames(90);
    assert_string_equal(used->message, "");
    assert_string_equal(fresh->message, "");
    assert_true(info_of(used).rollbacks > 0);
    assert_int_equal(info_of(peers).desyncs, 0);

    tkw_spawn(peers->world);
    run_frames(60);
    assert_int_equal(info_of(peers).desyncs, 2);
    finish_alike();
    end_match();
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
