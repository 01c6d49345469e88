/* Random matches on bad links, with peers on different numbers of threads. Guests join, stall, are
 * cut off, go astray, leave and come back, and all must end with the host's world.
 *
 * TICKWORK_NET_MINUTES=60 plays one match of that length in place of the short ones, and
 * TICKWORK_NET_SEEDS=200 plays more of the short ones.
 */
#include <stdio.h>
#include <stdlib.h>

#include "net/match.h"

enum { GUESTS = 4 };

static tkw_rng rng;

static int below(int limit)
{
    return (int)tkw_random_below(&rng, (uint32_t)limit);
}

static link_quality any_link(void)
{
    return (link_quality){MS(below(120)), MS(below(80)), (float)below(25) / 100,
                          (float)below(20) / 100};
}

static void rejoin(peer *guest)
{
    const tkw_session_info last = info_of(guest);
    close_session(guest);
    const int players = last.players && below(4) ? last.players : below(4);
    open_guest(guest, any_link(),
               (tkw_session_desc){.players = players,
                                  .no_players = !players,
                                  .ticket = last.ticket,
                                  .input_delay = below(4),
                                  .max_predicted = below(20)});
}

/* The others must never have a desync. */
static bool may_slip(const peer *guest)
{
    return guest == peers + 1;
}

static void upset(peer *guest)
{
    const tkw_session_info info = info_of(guest);
    if (info.state == TKW_SESSION_ENDED) {
        if (info.ending > TKW_ENDING_FULL) fail_msg("%s", info.message);
        rejoin(guest);
        return;
    }
    switch (below(12)) {
    case 0: guest->line->quality = any_link(); break;
    case 1: guest->stalls = below(400); break;
    case 2: guest->line->cut = true; break;
    case 3: guest->drift = below(8000) - 4000; break;
    case 4: guest->every = below(4); break;
    case 5: peers->stalls = below(30); break;
    case 6:
        if (!below(4)) rejoin(guest);
        break;
    case 7:
        if (may_slip(guest)) guest->quirks.slips_at = tkw_steps(peers->world) + 10;
        break;
    default: guest->line->cut = false;
    }
}

static void play_match(uint64_t seed, int seconds, int seconds_between_upsets)
{
    begin_match(seed);
    rng = (tkw_rng){seed};
    add_crowd(add_peer(2)->world, 1500);
    static const int rates[] = {30, 60, 60, 4, 60, 240, 120};
    open_host(peers, (tkw_session_desc){.lockstep = seed % 4 == 0,
                                        .delta = TKW_SECOND / rates[seed % LENGTH(rates)],
                                        .input_delay = below(3)});
    for (int i = 1; i <= GUESTS; i++) {
        add_costumes(add_peer(1 + i % 3)->world);
        rejoin(&peers[i]);
    }
    uint64_t rollbacks = 0;
    for (int second = 0; second < seconds; second += seconds_between_upsets) {
        run_frames(60 * seconds_between_upsets);
        for (peer *guest = peers + 1; guest <= peers + GUESTS; guest++) {
            assert_true(may_slip(guest) || !guest->news[TKW_NEWS_DESYNC]);
            rollbacks += info_of(guest).rollback > 0;
            guest->line->cut &= below(2);
        }
        upset(&peers[1 + below(GUESTS)]);
    }
    for (peer *guest = peers + 1; guest <= peers + GUESTS; guest++) {
        guest->line->cut = false;
        guest->stalls = 0;
        guest->quirks.slips_at = 0;
    }
    run_frames(120);
    for (peer *guest = peers + 1; guest <= peers + GUESTS; guest++) {
        if (info_of(guest).state == TKW_SESSION_ENDED) rejoin(guest);
        run_until(guest, TKW_SESSION_PLAYING);
    }
    const Tallies tally = tally_of(peers);
    assert_true(tally.joins > 1);
    if (seconds > 60)
        printf("%llu steps, %d joins, %d leaves, %llu guesses; %llu of the sampled frames rolled "
               "back\n",
               (unsigned long long)tkw_steps(peers->world), tally.joins, tally.leaves,
               (unsigned long long)info_of(peers).guessed, (unsigned long long)rollbacks);
    finish_alike();
    end_match();
}

TEST(every_peer_ends_with_the_hosts_world)
{
    const char *minutes = getenv("TICKWORK_NET_MINUTES");
    if (minutes) play_match(1, 60 * (int)strtol(minutes, NULL, 10), 3);
    const char *seeds = getenv("TICKWORK_NET_SEEDS");
    const uint64_t last = minutes ? 0 : seeds ? strtoull(seeds, NULL, 10) : 4;
    for (uint64_t seed = 1; seed <= last; seed++)
        play_match(seed, 16, 1);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
