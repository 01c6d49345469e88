/* How a session's messages travel. Part of tickwork-net, which has a transport of its own, on ENet.
 * Fill in a tkw_transport to use another, such as Steam's or WebRTC. See docs/protocol.md.
 */
#ifndef TICKWORK_TRANSPORT_H
#define TICKWORK_TRANSPORT_H

#include <tickwork/base.h>

/* The most bytes in one message. */
#define TKW_MAX_MESSAGE 1200

/* What a transport has to tell. */
typedef enum tkw_delivery_kind {
    TKW_DELIVERY_NONE,
    TKW_DELIVERY_CONNECTED, /* a guest has reached this host, or this guest its host */
    TKW_DELIVERY_MESSAGE,
    TKW_DELIVERY_DISCONNECTED /* the connection has ended, or could not be made */
} tkw_delivery_kind;

/* One thing that a transport has to tell. */
typedef struct tkw_delivery {
    tkw_delivery_kind kind;
    uint32_t connection; /* the transport's own number for it */
    const void *bytes;   /* of a message. They must hold until the next `receive` */
    size_t size;
} tkw_delivery;

/* A host's transport takes connections, and a guest's makes one. No callback may block, or call the
 * session. */
typedef struct tkw_transport {
    /* The next thing to tell, or zeros. */
    tkw_delivery (*receive)(void *user);

    /* A reliable message arrives once, and in order with the other reliable ones. Any other may be
     * lost, come twice or overtake. */
    void (*send)(void *user, uint32_t connection, const void *bytes, size_t size, bool reliable);

    /* Ends a connection, once its reliable messages have gone out. */
    void (*disconnect)(void *user, uint32_t connection);

    void (*flush)(void *user); /* optional: an update has sent all that it will */
    void (*close)(void *user); /* optional: the session has closed, or could not be opened */
    void *user;
} tkw_transport;

#endif
