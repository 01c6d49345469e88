/* The HTTP server. Its threads guard, read and write; they never touch the world. */
#ifndef TW_INSPECT_SERVER_H
#define TW_INSPECT_SERVER_H

#include <stdatomic.h>

#include "base/thread.h"
#include "inspect/keys.h"
#include "inspect/request.h"

typedef struct twi_server {
    tkw_world *world; /* only to ask for its attention */
    struct mg_context *context;
    int port;
    long process; /* the id of the one that started it */
    twi_keys keys;
    char url[96];

    tw_mutex lock; /* for the rest */
    tw_signal changed;
    twi_request *queue;
    _Atomic int queued; /* how many. It may be read with no lock */
    bool closing, stopped;
    char complaint[200]; /* CivetWeb's first */
} twi_server;

/* A server that is all zero. After a failure it need not be stopped. */
tkw_status twi_server_start(twi_server *server, tkw_world *world, int port, tkw_error *error);
void twi_server_stop(twi_server *server);

/* For the world's thread: the oldest request that waits, or NULL, and handing it back. While
 * `stepping`, those that await the steps are passed over. */
twi_request *twi_server_take(twi_server *server, bool stepping);
void twi_server_return(twi_server *server, twi_request *request);

/* Sleeps until a request comes, or for this long. */
void twi_server_await(twi_server *server, uint64_t nanoseconds);

/* Answers a request for one of the page's files. */
void twi_serve_file(twi_request *request, const char *token);

typedef struct twi_file {
    const char *path;
    const unsigned char *text;
} twi_file;

extern const twi_file twi_page_files[]; /* ends at a NULL path */

#endif
