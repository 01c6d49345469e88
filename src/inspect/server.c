#include "inspect/server.h"

#include <civetweb.h>
#include <stdlib.h>

#if defined(_WIN32)
#include <process.h>
#define getpid _getpid
#else
#include <unistd.h>
#endif

enum { LARGEST_BODY = 64 << 10, PATIENCE_SECONDS = 5 };

/* It takes as long whichever digit is wrong. */
static bool is_token(const twi_server *server, const char *given)
{
    if (strlen(given) != TWI_TOKEN_DIGITS) return false;
    unsigned difference = 0;
    for (size_t i = 0; i < TWI_TOKEN_DIGITS; i++)
        difference |= (unsigned char)(given[i] ^ server->keys.own.token[i]);
    return !difference;
}

static bool is_own_address(const char *text, const char *scheme, int port)
{
    static const char *const hosts[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; text && i < TW_LENGTH(hosts); i++) {
        char own[48];
        snprintf(own, sizeof own, "%s%s:%d", scheme, hosts[i], port);
        if (mg_strcasecmp(text, own) == 0) return true;
        *strrchr(own, ':') = 0; /* browsers leave out HTTP's own port */
        if (port == 80 && mg_strcasecmp(text, own) == 0) return true;
    }
    return false;
}

/* The Host stops a site whose name has been pointed here, and the Origin any other site. */
static bool admit(const twi_server *server, struct mg_connection *connection, twi_request *request)
{
    const int port = mg_get_request_info(connection)->server_port;
    const char *origin = mg_get_header(connection, "Origin");
    if (!is_own_address(mg_get_header(connection, "Host"), "", port))
        return twi_refuse(request, 403, "the Host must be 127.0.0.1:%d or localhost:%d", port,
                          port);
    if (origin && !is_own_address(origin, "http://", port))
        return twi_refuse(request, 403, "requests from another Origin are refused");

    const char *header = mg_get_header(connection, "Authorization");
    char token[TWI_TOKEN_DIGITS + 2] = "";
    if (mg_get_var(request->query, strlen(request->query), "token", token, sizeof token) < 0)
        *token = 0;
    if (is_token(server, token) ||
        (header && mg_strncasecmp(header, "Bearer ", 7) == 0 && is_token(server, header + 7)))
        return true;
    twi_refuse(request, 401,
               "the token is missing or wrong; use the whole URL that the program printed");
    twi_set(&request->json, "run", twi_string(server->keys.own.id));
    return false;
}

static bool read_body(struct mg_connection *connection, twi_request *request)
{
    const long long promised = mg_get_request_info(connection)->content_length;
    twi_text *body = &request->body;
    char piece[4096];
    int size = 0;
    const char *expectation = mg_get_header(connection, "Expect");
    if (expectation && mg_strcasecmp(expectation, "100-continue") == 0 && promised <= LARGEST_BODY)
        mg_printf(connection, "HTTP/1.1 100 Continue\r\n\r\n");
    twi_append(body, "", 0);
    while (promised <= LARGEST_BODY && body->size <= LARGEST_BODY && !body->failed &&
           (size = mg_read(connection, piece, sizeof piece)) > 0)
        twi_append(body, piece, (size_t)size);
    if (body->failed) return twi_refuse(request, 503, "out of memory");
    if (promised > LARGEST_BODY || body->size > LARGEST_BODY)
        return twi_refuse(request, 413, "the body is over %d bytes", LARGEST_BODY);
    if (size < 0 || (long long)body->size < promised)
        return twi_refuse(request, 400, "the body was cut short");
    return strlen(body->at) == body->size || twi_refuse(request, 400, "the body has a zero byte");
}

static void unqueue(twi_server *server, const twi_request *request)
{
    twi_request **link = &server->queue;
    while (*link != request)
        link = &(*link)->next;
    *link = request->next;
    server->queued--;
}

/* False if the world did not take it in time. Once taken, it is waited for. */
static bool ask_world(twi_server *server, twi_request *request)
{
    const uint64_t end = tw_nanoseconds() + PATIENCE_SECONDS * UINT64_C(1000000000);
    tw_lock(&server->lock);
    twi_request **link = &server->queue;
    while (*link)
        link = &(*link)->next;
    *link = request;
    request->next = NULL;
    request->state = TWI_QUEUED;
    server->queued++;
    tw_signal_all(&server->changed);
    tw_unlock(&server->lock);
    tkw_ask_attention(server->world);

    tw_lock(&server->lock);
    for (uint64_t now; request->state == TWI_QUEUED && !server->closing;) {
        if ((now = tw_nanoseconds()) >= end) break;
        tw_signal_wait_for(&server->changed, &server->lock, end - now);
    }
    while (request->state == TWI_TAKEN)
        tw_signal_wait(&server->changed, &server->lock);
    const bool answered = request->state == TWI_ANSWERED;
    if (!answered) unqueue(server, request);
    tw_unlock(&server->lock);
    return answered;
}

twi_request *twi_server_take(twi_server *server, bool stepping)
{
    tw_lock(&server->lock);
    twi_request *request = server->queue;
    while (request && request->awaits_steps && stepping)
        request = request->next;
    if (request) {
        unqueue(server, request);
        request->state = TWI_TAKEN;
    }
    tw_unlock(&server->lock);
    return request;
}

void twi_server_return(twi_server *server, twi_request *request)
{
    tw_lock(&server->lock);
    request->state = TWI_ANSWERED;
    tw_signal_all(&server->changed);
    tw_unlock(&server->lock);
}

void twi_server_await(twi_server *server, uint64_t nanoseconds)
{
    tw_lock(&server->lock);
    if (!server->queue) tw_signal_wait_for(&server->changed, &server->lock, nanoseconds);
    tw_unlock(&server->lock);
}

static void serve_api(twi_server *server, twi_request *request)
{
    if (!ask_world(server, request)) {
        twi_refuse(request, 503,
                   "the program did not come between steps within %d seconds, and nothing was "
                   "changed; it must call tkw_step, tkw_run or tkw_attend",
                   PATIENCE_SECONDS);
    } else if (request->awaits_steps) {
        request->method = "GET";
        (void)ask_world(server, request); /* or the first answer stands */
    }
}

/* Leaves the whole reply in .reply. */
static void finish_reply(twi_request *request)
{
    if (request->json) twi_write_json(&request->reply, request->json);
    if (!request->reply.failed) return;
    twi_drop_reply(request);
    twi_refuse(request, 503, "out of memory");
    twi_write_json(&request->reply, request->json);
}

static int send_reply(const twi_server *server, struct mg_connection *connection,
                      twi_request *request)
{
    finish_reply(request);
    const int status = request->status ? request->status : 200;
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %lu\r\nConnection: close\r\n"
              "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n"
              "Referrer-Policy: no-referrer\r\nCross-Origin-Resource-Policy: same-origin\r\n%s",
              status, mg_get_response_code_text(connection, status),
              request->type ? request->type : "application/json",
              (unsigned long)request->reply.size,
              status == 401 ? "WWW-Authenticate: Bearer\r\n" : "");

    /* The token is the import map's nonce, so only an admitted request may see this header. */
    if (status == 200)
        mg_printf(connection,
                  "Content-Security-Policy: default-src 'none'; script-src 'self' 'nonce-%s'; "
                  "style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; "
                  "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for "
                  "'script'\r\n",
                  server->keys.own.token);
    const unsigned long spent = (unsigned long)(request->nanoseconds / 1000);
    mg_printf(connection, "Server-Timing: world;dur=%lu.%03lu\r\n\r\n", spent / 1000, spent % 1000);
    if (request->reply.size && strcmp(request->method, "HEAD") != 0)
        mg_write(connection, request->reply.at, request->reply.size);
    return status;
}

/* It takes every request, so CivetWeb's own files, scripts and directories are never reached. */
static int serve(struct mg_connection *connection)
{
    const struct mg_request_info *info = mg_get_request_info(connection);
    twi_server *server = info->user_data;
    twi_request request = {.method = info->request_method,
                           .path = info->local_uri ? info->local_uri : "",
                           .query = info->query_string ? info->query_string : ""};
    if (admit(server, connection, &request) && read_body(connection, &request)) {
        if (strncmp(request.path, "/api/", 5) == 0)
            serve_api(server, &request);
        else
            twi_serve_file(&request, server->keys.own.token);
    }
    const int status = send_reply(server, connection, &request);
    twi_release(&request.body);
    twi_drop_reply(&request);
    return status;
}

/* For what CivetWeb cannot read as a request. Its own reply may have no proper status line. */
static int refuse_unreadable(struct mg_connection *connection, int status, const char *message)
{
    twi_request request = {.method = ""};
    twi_refuse(&request, status < 500 ? status : 400,
               "the request is not HTTP/1.1, or its headers are over 16384 bytes: %.100s", message);
    send_reply(mg_get_user_data(mg_get_context(connection)), connection, &request);
    twi_drop_reply(&request);
    return 0;
}

static int note_complaint(const struct mg_connection *connection, const char *message)
{
    twi_server *server = mg_get_user_data(mg_get_context(connection));
    tw_lock(&server->lock);
    if (!*server->complaint) snprintf(server->complaint, sizeof server->complaint, "%s", message);
    tw_unlock(&server->lock);
    return 1;
}

static tkw_status fail_to_start(twi_server *server, tkw_error *error, const char *why)
{
    snprintf(error->message, sizeof error->message, "the inspector cannot start: %s%s",
             server->complaint, why);
    twi_server_stop(server);
    return error->status = TKW_ERROR_FILE;
}

tkw_status twi_server_start(twi_server *server, tkw_world *world, int port, tkw_error *error)
{
    server->world = world;
    server->process = getpid();
    tw_mutex_init(&server->lock);
    tw_signal_init(&server->changed);
    mg_init_library(0);
    if (!twi_take_keys(&server->keys, port))
        return fail_to_start(server, error, "the system gave no random bytes for its token");

    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", port);
    /* Each connection takes a thread, even an idle one, until it times out. */
    /* clang-format off */
    const char *options[] = {"listening_ports", address,
                             "num_threads", "64",
                             "request_timeout_ms", "2000",
                             "max_request_size", "16384",
                             "tcp_nodelay", "1",
                             NULL};
    /* clang-format on */
    const struct mg_callbacks callbacks = {
        .begin_request = serve, .http_error = refuse_unreadable, .log_message = note_complaint};
    struct mg_server_port bound;
    server->context = mg_start(&callbacks, server, options);
    if (!server->context || mg_get_server_ports(server->context, 1, &bound) != 1)
        return fail_to_start(server, error, "; choose another port, or zero for any that is free");
    server->port = bound.port;
    snprintf(server->url, sizeof server->url, "http://127.0.0.1:%d/?token=%s", bound.port,
             server->keys.own.token);
    return TKW_OK;
}

static void stop_context(void *user)
{
    twi_server *server = user;
    mg_stop(server->context);
    tw_lock(&server->lock);
    server->stopped = true;
    tw_signal_all(&server->changed);
    tw_unlock(&server->lock);
}

static bool stops_within(twi_server *server, uint64_t nanoseconds)
{
    tw_lock(&server->lock);
    if (!server->stopped) tw_signal_wait_for(&server->changed, &server->lock, nanoseconds);
    const bool stopped = server->stopped;
    tw_unlock(&server->lock);
    return stopped;
}

/* Connects to the server's own port. False if nothing listens there. */
static bool knock(const twi_server *server)
{
    char unused[128];
    struct mg_connection *connection =
        mg_connect_client("127.0.0.1", server->port, 0, unused, sizeof unused);
    if (connection) mg_close_connection(connection);
    return connection != NULL;
}

/* CivetWeb's listener looks for a stop only every two seconds, or when someone connects. A child
 * process may hold the port open after that, and accept nothing. So the knocks are few, since one
 * would block once the port's queue was full. */
static void stop_promptly(twi_server *server)
{
    tw_thread stopper;
    if (!server->port || !tw_thread_start(&stopper, stop_context, server)) {
        mg_stop(server->context);
        return;
    }
    const uint64_t first_wait = 10000000, last_wait = 1000000000;
    for (uint64_t wait = first_wait; wait < last_wait; wait *= 2)
        if (stops_within(server, wait) || !knock(server)) break;
    tw_thread_join(&stopper);
}

void twi_server_stop(twi_server *server)
{
    /* A forked child has none of the server's threads, and would wait for them for ever. */
    if (server->process != getpid()) return;
    tw_lock(&server->lock);
    server->closing = true;
    tw_signal_all(&server->changed);
    tw_unlock(&server->lock);
    if (server->context) stop_promptly(server);
    mg_exit_library();
    tw_signal_release(&server->changed);
    tw_mutex_release(&server->lock);
}
