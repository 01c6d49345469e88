/* The transport that is built in. */
#ifndef TWN_ENET_H
#define TWN_ENET_H

#include <tickwork/transport.h>

/* A connection's number is its place among ENet's peers, and above that a count of connections. */
enum { TWN_ENET_PLACES = 128 };

typedef struct twn_enet_desc {
    const char *address; /* to bind, or for a guest to reach */
    bool guest;
    tkw_time timeout; /* the session's */
    const tkw_allocator *allocator;
} twn_enet_desc;

/* `port` gets the one that a host has bound. */
tkw_status twn_enet_open(const twn_enet_desc *desc, tkw_transport *transport, int *port,
                         tkw_error *error);

#endif
