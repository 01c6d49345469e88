#include "net/link.h"

#include <stdlib.h>
#include <string.h>

struct packet {
    packet *next;
    tkw_time due;
    tkw_delivery delivery;
    bool reliable;
    unsigned char bytes[];
};

static void post(link_end *to, tkw_time due, tkw_delivery delivery, bool reliable)
{
    packet *made = malloc(sizeof *made + delivery.size);
    if (!made) abort();
    *made = (packet){.due = due, .delivery = delivery, .reliable = reliable};
    if (delivery.size) memcpy(made->bytes, delivery.bytes, delivery.size);
    made->delivery.bytes = made->bytes;
    packet **place = &to->packets;
    while (*place && (*place)->due <= due)
        place = &(*place)->next;
    made->next = *place;
    *place = made;
}

static bool happens(network *net, float chance)
{
    return tkw_random_float(&net->rng) < chance;
}

static tkw_time travel(network *net, const link_quality *quality)
{
    return quality->delay + (tkw_time)(tkw_random_float(&net->rng) * (float)quality->jitter);
}

static void carry(wire *line, bool to_host, tkw_delivery delivery, bool reliable)
{
    network *net = line->guest.network;
    const link_quality *quality = &line->quality;
    link_end *to = to_host ? &net->host : &line->guest;
    if (line->closed) return;
    delivery.connection = (uint32_t)(line - net->wires);
    to->bytes_in += delivery.size + UDP_AND_ENET_BYTES;
    if (reliable) {
        tkw_time due = net->now + travel(net, quality), *last = &line->last_reliable[to_host];
        while (happens(net, quality->loss))
            due += 2 * quality->delay + 20 * TKW_MILLISECOND;
        post(to, *last = due > *last ? due : *last, delivery, true);
        return;
    }
    for (int copies = 1 + happens(net, quality->duplication); copies; copies--)
        if (!happens(net, quality->loss))
            post(to, net->now + travel(net, quality), delivery, false);
}

static tkw_delivery receive(void *user)
{
    link_end *end = user;
    for (packet **place = &end->packets; *place && (*place)->due <= end->network->now;) {
        packet *next = *place;
        const bool cut = end->network->wires[next->delivery.connection].cut;
        if (cut && next->reliable) {
            place = &next->next;
            continue;
        }
        *place = next->next;
        free(end->delivered);
        end->delivered = next;
        if (!cut) return next->delivery;
    }
    return (tkw_delivery){0};
}

static void send_from(void *user, uint32_t connection, const void *bytes, size_t size,
                      bool reliable)
{
    link_end *end = user;
    wire *line = &end->network->wires[connection];
    const bool to_host = end == &line->guest;
    unsigned char copy[TKW_MAX_MESSAGE];
    if (size > sizeof copy) abort();
    memcpy(copy, bytes, size);
    if (to_host && line->tamper) line->tamper(copy, &size);
    carry(line, to_host, (tkw_delivery){TKW_DELIVERY_MESSAGE, 0, copy, size}, reliable);
}

static void disconnect(void *user, uint32_t connection)
{
    link_end *end = user;
    wire *line = &end->network->wires[connection];
    carry(line, end == &line->guest, (tkw_delivery){.kind = TKW_DELIVERY_DISCONNECTED}, true);
    line->closed = true;
}

static tkw_transport transport_of(link_end *end)
{
    return (tkw_transport){
        .receive = receive, .send = send_from, .disconnect = disconnect, .user = end};
}

tkw_transport host_transport(network *net)
{
    net->host.network = net;
    return transport_of(&net->host);
}

wire *add_wire(network *net, link_quality quality)
{
    if (net->wire_count == MOST_WIRES) abort();
    wire *line = &net->wires[net->wire_count++];
    *line = (wire){.guest.network = net, .quality = quality};
    carry(line, true, (tkw_delivery){.kind = TKW_DELIVERY_CONNECTED}, true);
    carry(line, false, (tkw_delivery){.kind = TKW_DELIVERY_CONNECTED}, true);
    return line;
}

tkw_transport guest_transport(wire *line)
{
    return transport_of(&line->guest);
}

void inject(wire *line, bool to_host, const void *bytes, size_t size)
{
    carry(line, to_host, (tkw_delivery){TKW_DELIVERY_MESSAGE, 0, bytes, size}, true);
}

static void clear_end(link_end *end)
{
    free(end->delivered);
    for (packet *next = end->packets, *gone; (gone = next) != NULL; free(gone))
        next = gone->next;
}

void clear_network(network *net)
{
    clear_end(&net->host);
    for (uint32_t i = 0; i < net->wire_count; i++)
        clear_end(&net->wires[i].guest);
    memset(net, 0, sizeof *net);
}
