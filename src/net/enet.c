#include "net/enet.h"

#include <enet/enet.h>
#include <errno.h>
#include <stdlib.h>

#include "net/session.h"

enum { PLACES = TWN_ENET_PLACES, MOST_WAITING = 1 << 20, CLOSING_MILLISECONDS = 500 };

/* ENet reads at most so many datagrams in one call. The retries are for one update. */
enum { DATAGRAMS_IN_A_CALL = 256, MOST_RETRIES = 64 };

/* ENet waits ever longer between its tries to connect, so a guest that came just before its host
 * would get in seconds after it. So the guest starts afresh this often. */
enum { REDIAL_MILLISECONDS = 2000 };

typedef struct enet_transport {
    const tkw_allocator *allocator;
    ENetHost *host;
    ENetAddress address;
    bool dialling; /* it is a guest that has not been answered */
    enet_uint32 dialled;
    ENetPacket *delivered;
    uint32_t connections[PLACES], count;
    enet_uint32 timeout;
    int retries;
} enet_transport;

static void drop_delivered(enet_transport *own)
{
    if (own->delivered) enet_packet_destroy(own->delivered);
    own->delivered = NULL;
}

/* The session notices silence first. ENet's throttle would drop inputs when the ping wavers. */
static void set_up_peer(const enet_transport *own, ENetPeer *peer)
{
    enet_peer_timeout(peer, 0, own->timeout, own->timeout);
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
}

/* NULL on failure, with errno set. */
static ENetHost *make_host(const ENetAddress *bound, size_t places)
{
    ENetHost *host = enet_host_create(bound, places, 1, 0, 0);
    if (!host) return NULL;
    host->maximumPacketSize = TKW_MAX_MESSAGE;
    host->maximumWaitingData = MOST_WAITING;
    return host;
}

/* Each try has a new socket, as a late answer to an earlier one would end it. After a failure the
 * earlier try goes on. */
static bool dial(enet_transport *own)
{
    own->dialling = true;
    own->dialled = enet_time_get();
    ENetHost *host = make_host(NULL, 1);
    const bool calls = host && enet_host_connect(host, &own->address, 1, 0);
    ENetHost *unwanted = calls ? own->host : host;
    if (calls) own->host = host;
    if (unwanted) enet_host_destroy(unwanted);
    return calls;
}

/* ENet stops early at a datagram that is too long, at one that it cannot send, and after a batch
 * that has told it nothing. Others may be waiting behind those. */
static bool take_event(enet_transport *own, ENetEvent *event)
{
    for (;; own->retries++) {
        own->host->totalReceivedPackets = 0;
        const int result = enet_host_service(own->host, event, 0);
        const bool is_drained = !result && own->host->totalReceivedPackets < DATAGRAMS_IN_A_CALL;
        if (result > 0 || is_drained || own->retries == MOST_RETRIES) return result > 0;
    }
}

static tkw_delivery receive(void *user)
{
    enet_transport *own = user;
    drop_delivered(own);
    ENetEvent event;
    if (!take_event(own, &event)) {
        if (own->dialling && enet_time_get() - own->dialled > REDIAL_MILLISECONDS) dial(own);
        return (tkw_delivery){0};
    }
    own->dialling = false;
    uint32_t *connection = &own->connections[event.peer->incomingPeerID];
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
        set_up_peer(own, event.peer);
        *connection = ++own->count * PLACES + event.peer->incomingPeerID;
        return (tkw_delivery){.kind = TKW_DELIVERY_CONNECTED, .connection = *connection};
    }
    if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
        const uint32_t ended = *connection;
        *connection = 0; /* ENet gives the place to a newcomer before it tells of that */
        return (tkw_delivery){.kind = TKW_DELIVERY_DISCONNECTED, .connection = ended};
    }
    own->delivered = event.packet;
    return (tkw_delivery){TKW_DELIVERY_MESSAGE, *connection, event.packet->data,
                          event.packet->dataLength};
}

static ENetPeer *peer_of(const enet_transport *own, uint32_t connection)
{
    return connection && own->connections[connection % PLACES] == connection
               ? &own->host->peers[connection % PLACES]
               : NULL;
}

/* A reliable message that cannot be queued would leave a gap, so it ends the connection. */
static void send_message(void *user, uint32_t connection, const void *bytes, size_t size,
                         bool reliable)
{
    ENetPeer *peer = peer_of(user, connection);
    if (!peer || peer->state != ENET_PEER_STATE_CONNECTED) return;
    ENetPacket *packet = enet_packet_create(
        bytes, size, reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
    if (packet && enet_peer_send(peer, 0, packet) == 0) return;
    if (packet) enet_packet_destroy(packet);
    if (reliable) enet_peer_disconnect(peer, 0);
}

static void disconnect(void *user, uint32_t connection)
{
    ENetPeer *peer = peer_of(user, connection);
    if (peer) enet_peer_disconnect_later(peer, 0);
}

static void flush(void *user)
{
    enet_transport *own = user;
    own->retries = 0;
    enet_host_flush(own->host);
}

static bool is_saying_goodbye(const ENetHost *host)
{
    for (const ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++)
        if (peer->state == ENET_PEER_STATE_DISCONNECT_LATER ||
            peer->state == ENET_PEER_STATE_DISCONNECTING)
            return true;
    return false;
}

static void close_transport(void *user)
{
    enet_transport *own = user;
    drop_delivered(own);
    const enet_uint32 start = enet_time_get();
    while (own->host && is_saying_goodbye(own->host) &&
           enet_time_get() - start < CLOSING_MILLISECONDS) {
        ENetEvent event;
        if (enet_host_service(own->host, &event, 5) > 0 && event.packet)
            enet_packet_destroy(event.packet);
    }
    if (own->host) enet_host_destroy(own->host);
    enet_deinitialize();
    tw_free(own->allocator, own, sizeof *own);
}

static tkw_status read_address(const twn_enet_desc *desc, ENetAddress *address, tkw_error *error)
{
    const char *text = desc->address, *colon = strchr(text, ':');
    char name[256], *end = NULL;
    const unsigned long port =
        colon && colon[1] >= '0' && colon[1] <= '9' ? strtoul(colon + 1, &end, 10) : 0;
    if (!end || *end || port > UINT16_MAX || (desc->guest && !port) || colon == text ||
        (size_t)(colon - text) >= sizeof name)
        return twn_explain(error, TKW_ERROR_ARGUMENT,
                           "\"%.300s\" is not ADDRESS:PORT; give a name or an IPv4 address, and a "
                           "port up to 65535, as in 127.0.0.1:7777",
                           text);
    memcpy(name, text, (size_t)(colon - text));
    name[colon - text] = 0;
    address->port = (enet_uint16)port;
    if (enet_address_set_host(address, name) == 0) return TKW_OK;
    return twn_explain(error, TKW_ERROR_NAME, "no IPv4 address is known for \"%s\"", name);
}

static tkw_status open_socket(enet_transport *own, const twn_enet_desc *desc, tkw_error *error)
{
    if (read_address(desc, &own->address, error)) return error->status;
    if (desc->guest)
        dial(own);
    else
        own->host = make_host(&own->address, PLACES);
    if (own->host) return TKW_OK;
    return twn_explain(error, TKW_ERROR_FILE, "cannot %s %s: %s",
                       desc->guest ? "make a socket for" : "bind", desc->address, strerror(errno));
}

tkw_status twn_enet_open(const twn_enet_desc *desc, tkw_transport *transport, int *port,
                         tkw_error *error)
{
    if (enet_initialize() != 0) return twn_explain(error, TKW_ERROR_FILE, "ENet cannot start");
    enet_transport *own = tw_alloc_zeroed(desc->allocator, sizeof *own);
    if (!own) {
        enet_deinitialize();
        return twn_explain(error, TKW_ERROR_MEMORY, "out of memory");
    }
    own->allocator = desc->allocator;
    own->timeout = (enet_uint32)(3 * desc->timeout / TKW_MILLISECOND);
    *transport = (tkw_transport){receive, send_message, disconnect, flush, close_transport, own};
    const tkw_status status = open_socket(own, desc, error);
    if (!status && !desc->guest) *port = own->host->address.port;
    return status;
}
