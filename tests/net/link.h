/* A simulated network between one host and its guests. All that it does comes from its seed. */
#ifndef NET_LINK_H
#define NET_LINK_H

#include <tickwork/net.h>
#include <tickwork/random.h>

enum { MOST_WIRES = 256, UDP_AND_ENET_BYTES = 40 };

/* Each way. A lost reliable message comes a round trip later, and holds up those behind it. */
typedef struct link_quality {
    tkw_time delay, jitter;
    float loss, duplication;
} link_quality;

typedef struct packet packet;

typedef struct link_end {
    struct network *network;
    packet *packets; /* on their way here, in order of arrival */
    packet *delivered;
    size_t bytes_in; /* with the headers that they would have had */
} link_end;

/* One guest's connection. */
typedef struct wire {
    link_end guest;
    link_quality quality;
    bool cut;    /* what is unreliable is lost, and the rest waits */
    bool closed; /* by either side */
    tkw_time last_reliable[2];

    /* Sees each message of the guest's, and may change it. */
    void (*tamper)(unsigned char *bytes, size_t *size);
} wire;

typedef struct network {
    tkw_time now;
    tkw_rng rng;
    link_end host;
    wire wires[MOST_WIRES];
    uint32_t wire_count;
} network;

tkw_transport host_transport(network *net);
wire *add_wire(network *net, link_quality quality);
tkw_transport guest_transport(wire *line);
void clear_network(network *net);

/* Sends bytes as if from a wire's host, or from its guest. */
void inject(wire *line, bool to_host, const void *bytes, size_t size);

#endif
