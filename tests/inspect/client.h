/* A client for the inspector of the test's own `world`, on plain sockets so that it can misbehave.
 */
#ifndef INSPECT_CLIENT_H
#define INSPECT_CLIENT_H

#include <jansson.h>
#include <tickwork/inspect.h>

#include "support/fixture.h"

extern int port;
extern char token[64];

/* The latest reply. */
typedef struct http_reply {
    int status;
    const char *head, *body;
    size_t size;
    json_t *json; /* NULL if it is not JSON */
} http_reply;

extern http_reply reply;

void start_with(tkw_inspect_desc desc);
#define start_inspector(...) start_with((tkw_inspect_desc){.quiet = true, __VA_ARGS__})

/* Sends bytes, and returns the socket. */
int send_raw(const char *bytes, size_t size);

/* What is called while a reply is awaited. By default it attends, and takes single steps of 10 ms.
 * NULL: another thread runs the world. */
extern void (*while_waiting)(void);

/* These return the status. The first is for a request that has been sent, and closes the socket. */
int receive(int socket);
__attribute__((format(printf, 1, 2))) int ask_raw(const char *format, ...);
__attribute__((format(printf, 3, 4))) int ask(const char *method, const char *body,
                                              const char *path, ...);

#define get(...) assert_int_equal(ask("GET", "", __VA_ARGS__), 200)
#define put(body, ...) assert_int_equal(ask("PUT", body, __VA_ARGS__), 200)
#define order(body) assert_int_equal(ask("POST", body, "/api/time"), 200)

/* The part of the reply at a path such as "entities.0.name", as compact JSON with single quotes; or
 * "absent". */
const char *reply_at(const char *path);
#define assert_reply(path, expected) assert_string_equal(reply_at(path), expected)

#define assert_rejected(call, code, words)                                                     \
    do {                                                                                       \
        assert_int_equal(call, code);                                                          \
        if (!strstr(reply_at("error"), words)) fail_msg("no \"%s\" in %s", words, reply.body); \
    } while (0)

/* It holds until the next call. */
const char *id_of(tkw_entity entity);

#endif
