/* The built-in transport, between sessions of one process on this machine's loopback. */
#define _POSIX_C_SOURCE 200809L
#include <enet/enet.h>
#include <stdio.h>
#include <time.h>

#include "net/enet.h"
#include "net/match.h"

/* Only a test that is failing waits for this long. */
enum { PATIENCE = 60000 };

static char address[32];

static void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
}

static peer *open_on_enet(peer *one, tkw_session_desc desc)
{
    desc.timeout = TKW_HOUR;
    desc = complete(one, desc);
    one->session = tkw_session_open(one->world, &desc, NULL);
    assert_non_null(one->session);
    if (desc.host) snprintf(address, sizeof address, "127.0.0.1:%d", info_of(one).port);
    return one;
}

#define host_on_enet(one) open_on_enet(one, (tkw_session_desc){.host = "127.0.0.1:0"})
#define join_on_enet(one, ...) open_on_enet(one, (tkw_session_desc){.join = address, __VA_ARGS__})

static void update_all(void)
{
    for (peer *one = peers; one < peers + peer_count; one++)
        tkw_session_update(one->session, MS(2));
    pause_briefly();
}

#define UPDATE_UNTIL(condition)                                        \
    do {                                                               \
        for (int tries = 0; tries < PATIENCE && !(condition); tries++) \
            update_all();                                              \
        assert_true(condition);                                        \
    } while (0)

typedef struct {
    uint32_t words[256];
} Cargo;

TKW_COMPONENT(Cargo, TKW_FIELDS(Cargo, words));

TEST(a_world_of_megabytes_is_joined_and_the_hosts_goodbye_arrives)
{
    begin_match(1);
    tkw_world *own = add_peer(1)->world;
    for (int i = 0; i < 3000; i++) {
        Cargo cargo;
        for (size_t j = 0; j < LENGTH(cargo.words); j++)
            cargo.words[j] = scramble((uint32_t)i * 256 + (uint32_t)j);
        assert_ok(tkw_set_value(own, tkw_spawn(own), TKW_TYPE_OF(Cargo), &cargo));
    }
    host_on_enet(peers);
    const peer *guest = join_on_enet(add_peer(1), .players = 1);
    UPDATE_UNTIL(tally_of(peers).moved[1] > 5);
    close_session(peers);
    UPDATE_UNTIL(info_of(guest).state == TKW_SESSION_ENDED);
    assert_int_equal(info_of(guest).ending, TKW_ENDING_LEFT);
    assert_says(info_of(guest).message, "the host says", "closed");
    assert_int_equal(tkw_hash(guest->world), tkw_hash(own));
    end_match();
}

TEST(a_guest_says_goodbye_and_the_next_one_joins)
{
    begin_match(1);
    host_on_enet(add_peer(1));
    peer *guest = join_on_enet(add_peer(1), .players = 1);
    UPDATE_UNTIL(tally_of(peers).joins == 2);
    const tkw_ticket ticket = info_of(guest).ticket;
    close_session(guest);
    UPDATE_UNTIL(tally_of(peers).leaves == 1);
    assert_int_equal(peers->notice.ending, TKW_ENDING_LEFT);
    assert_says(peers->message, "it says", "closed");
    join_on_enet(guest, .ticket = ticket);
    UPDATE_UNTIL(tally_of(peers).returns == 1);
    end_match();
}

TEST(a_port_that_is_taken_is_refused)
{
    begin_match(1);
    host_on_enet(add_peer(1));
    peer *second = add_peer(1);
    const tkw_session_desc desc = complete(second, (tkw_session_desc){.host = address});
    tkw_error error;
    assert_null(tkw_session_open(second->world, &desc, &error));
    assert_status(error.status, TKW_ERROR_FILE);
    assert_says(error.message, "cannot bind", address);
    end_match();
}

#ifndef _WIN32
/* It looks through the process's own descriptors for the host's socket. */
TEST(the_host_binds_only_the_address_that_it_is_given)
{
    begin_match(1);
    const int port = info_of(host_on_enet(add_peer(1))).port;
    int found = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++) {
        ENetAddress bound = {0};
        if (enet_socket_get_address(descriptor, &bound) != 0 || bound.port != port) continue;
        assert_int_equal(bound.host, ENET_HOST_TO_NET_32(0x7f000001));
        found++;
    }
    assert_int_equal(found, 1);
    end_match();
}
#endif

static tkw_transport open_transport(bool guest, int *port)
{
    tkw_transport transport;
    tkw_error error;
    const twn_enet_desc desc = {guest ? address : "127.0.0.1:0", guest, TKW_HOUR,
                                tkw_world_allocator(world)};
    assert_ok(twn_enet_open(&desc, &transport, port, &error));
    if (!guest) snprintf(address, sizeof address, "127.0.0.1:%d", *port);
    return transport;
}

/* What `other` has to tell meanwhile is passed over. */
static tkw_delivery wait_for_delivery(const tkw_transport *one, const tkw_transport *other)
{
    tkw_delivery delivery = {0};
    for (int tries = 0; tries < PATIENCE && !delivery.kind; tries++) {
        other->receive(other->user);
        other->flush(other->user);
        pause_briefly();
        delivery = one->receive(one->user);
        one->flush(one->user);
    }
    return delivery;
}

TEST(a_slot_that_is_used_again_does_not_answer_to_its_old_number)
{
    int port;
    const tkw_transport host = open_transport(false, &port);
    tkw_transport guest = open_transport(true, NULL);
    const uint32_t first = wait_for_delivery(&host, &guest).connection;
    host.disconnect(host.user, first);
    assert_int_equal(wait_for_delivery(&host, &guest).kind, TKW_DELIVERY_DISCONNECTED);
    guest.close(guest.user);

    guest = open_transport(true, NULL);
    guest.flush(guest.user);
    pause_briefly();
    assert_int_equal(host.receive(host.user).kind, TKW_DELIVERY_NONE);
    host.disconnect(host.user, first); /* in the middle of the newcomer's handshake */
    const uint32_t second = wait_for_delivery(&host, &guest).connection;
    assert_int_not_equal(second, first);
    assert_int_equal(second % TWN_ENET_PLACES, first % TWN_ENET_PLACES);
    host.send(host.user, first, "old", 4, true);
    host.disconnect(host.user, first);
    host.send(host.user, second, "new", 4, true);
    const tkw_delivery delivery = wait_for_delivery(&guest, &host);
    assert_int_equal(delivery.kind, TKW_DELIVERY_MESSAGE);
    assert_string_equal(delivery.bytes, "new");
    guest.close(guest.user);
    host.close(host.user);
}

TEST(datagrams_that_are_too_long_do_not_hold_up_the_rest)
{
    enum { COUNT = 16 };
    int port;
    const tkw_transport host = open_transport(false, &port), guest = open_transport(true, NULL);
    const ENetAddress to = {ENET_HOST_TO_NET_32(0x7f000001), (enet_uint16)port};
    const ENetSocket sender = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    static char bytes[ENET_PROTOCOL_MAXIMUM_MTU + 1];
    const ENetBuffer datagram = {.data = bytes, .dataLength = sizeof bytes};

    const uint32_t connection = wait_for_delivery(&guest, &host).connection;
    assert_int_equal(wait_for_delivery(&host, &guest).kind, TKW_DELIVERY_CONNECTED);
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(enet_socket_send(sender, &to, &datagram, 1), sizeof bytes);
    guest.send(guest.user, connection, "hi", 3, false);
    guest.flush(guest.user);
    tkw_delivery delivery = {0};
    for (int updates = 0; updates < COUNT && !delivery.kind; updates++) {
        delivery = host.receive(host.user);
        host.flush(host.user);
        for (int i = 0; i < 100 && !delivery.kind; i++)
            pause_briefly();
    }
    enet_socket_destroy(sender);
    guest.close(guest.user);
    host.close(host.user);
    assert_int_equal(delivery.kind, TKW_DELIVERY_MESSAGE);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
