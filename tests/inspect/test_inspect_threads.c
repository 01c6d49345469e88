/* The inspector's server: its guards, bad requests and bad clients, and pacing each kind of loop.
 */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/thread.h"
#include "inspect/client.h"

static int ask_with(const char *target, const char *host, const char *more)
{
    return ask_raw("GET %s HTTP/1.1\r\nHost: %s:%d\r\n%s\r\n", target, host, port, more);
}

TEST(a_request_needs_the_token_and_its_own_host_and_origin)
{
    start_inspector();
    char target[128], origin[64];
    assert_int_equal(strlen(token), 32);
    for (const char *const *path = WORDS("/", "/app.js", "/api/entities", "/api/time?token=",
                                         "/?token=00000000000000000000000000000000", "/nothing");
         *path; path++) {
        assert_rejected(ask_with(*path, "127.0.0.1", ""), 401, "token");
        assert_null(strstr(reply.head, token));
    }
    snprintf(target, sizeof target, "/api/entities?token=%s0", token);
    assert_int_equal(ask_with(target, "127.0.0.1", ""), 401);

    snprintf(target, sizeof target, "/api/entities?token=%s", token);
    snprintf(origin, sizeof origin, "Origin: http://localhost:%d\r\n", port);
    assert_int_equal(ask_with(target, "127.0.0.1", ""), 200);
    assert_int_equal(ask_with(target, "localhost", origin), 200);
    assert_rejected(ask_with(target, "game.example", ""), 403, "Host");
    assert_rejected(ask_with(target, "localhost.example", ""), 403, "Host");
    assert_rejected(ask_raw("GET %s HTTP/1.0\r\n\r\n", target), 403, "Host");
    for (const char *const *other = WORDS("Origin: http://game.example\r\n", "Origin: null\r\n",
                                          "Origin: http://127.0.0.1:1\r\n");
         *other; other++)
        assert_rejected(ask_with(target, "127.0.0.1", *other), 403, "Origin");

    get("/");
    assert_non_null(strstr(reply.head, "default-src 'none'"));
    assert_non_null(strstr(reply.body, token));
}

TEST(a_malformed_or_oversized_request_is_told_why_and_changes_nothing)
{
    static char large[70000];
    memset(large, '1', sizeof large - 1);
    const tkw_entity entity = spawn_with(Health);
    start_inspector();
    const uint64_t hash = tkw_hash(world);

    assert_rejected(ask_raw("what is this\r\n\r\n"), 400, "not HTTP");
    assert_rejected(ask_raw("GET / HTTP/7.0\r\n\r\n"), 400, "version");
    assert_rejected(ask_raw("GET /%.17000s HTTP/1.1\r\n\r\n", large), 400, "16384");
    assert_rejected(ask("PUT", large, "/api/entities/%s/Health", id_of(entity)), 413, "65536");
    assert_rejected(ask("GET", "", "/api/nothing"), 404, "/api/nothing");
    assert_rejected(ask("GET", "", "/../module.cmake"), 404, "nothing at");
    assert_rejected(ask("DELETE", "", "/api/time"), 405, "GET");
    assert_rejected(ask("POST", "", "/"), 405, "GET");
    assert_rejected(ask("GET", "", "/api/entities?limt=1"), 400, "limit");
    assert_rejected(ask("GET", "", "/api/entities?search=%.300s", large), 400, "256 bytes");
    assert_rejected(ask("GET", "", "/api/entities?search=a%%00b"), 400, "zero");
    for (const char *const *limit = WORDS("0", "1001", "-1", "1x", "99999999999"); *limit; limit++)
        assert_rejected(ask("GET", "", "/api/entities?limit=%s", *limit), 400, "from 1 to 1000");
    assert_rejected(ask("GET", "", "/api/timeline?within=never"), 400, "duration");
    for (const char *const *body = WORDS(
             "", "{", "[]", "{\"pause\":true}", "{\"paused\":1}", "{\"paused\":true,\"at\":9}",
             "{\"paused\":true,\"speed\":0}", "{\"steps\":0}", "{\"steps\":1.5}",
             "{\"steps\":1,\"paused\":false}", "{\"at\":-1}", "{\"branch\":0}");
         *body; body++)
        assert_int_equal(ask("POST", *body, "/api/time"), 400);
    assert_exactly(tkw_attend(world).speed, 1);

    /* What arrived of this body would be a good value. */
    char text[256];
    const int size = snprintf(text, sizeof text,
                              "PUT /api/entities/%s/Health?field=points&token=%s HTTP/1.1\r\n"
                              "Host: localhost:%d\r\nContent-Length: 3\r\n\r\n12",
                              id_of(entity), token, port);
    const int line = send_raw(text, (size_t)size);
    shutdown(line, SHUT_WR);
    assert_rejected(receive(line), 400, "cut short");
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_taken_port_and_a_second_inspector_are_reported)
{
    start_inspector();
    tkw_error error;
    char number[16];
    snprintf(number, sizeof number, ":%d", port);
    tkw_world *other = tkw_world_new(NULL);
    assert_null(tkw_inspect(other, &(tkw_inspect_desc){.port = port}, &error));
    assert_status(error.status, TKW_ERROR_FILE);
    assert_true(strstr(error.message, number) && strstr(error.message, "another port"));
    assert_null(tkw_inspect(other, &(tkw_inspect_desc){.port = 65536}, &error));
    assert_status(error.status, TKW_ERROR_ARGUMENT);
    assert_ok(tkw_step(other, 1));
    tkw_world_free(other);

    assert_null(tkw_inspect(world, NULL, NULL));
    assert_logged_once(TKW_ERROR_LIMIT, "already has an inspector");
    get("/api/time");

    char old_token[sizeof token];
    memcpy(old_token, token, sizeof token);
    tkw_inspect_stop(world);
    start_inspector(.port = port);
    assert_string_not_equal(token, old_token);
    get("/api/time");
}

static void step_once(void)
{
    assert_ok(tkw_step(world, 1));
}

static tkw_picture draw_large(tkw_world *unused, void *user)
{
    (void)unused;
    seen.calls++;
    return (tkw_picture){user, 2048, 2048};
}

TEST(the_world_steps_on_while_clients_are_silent_or_do_not_read_or_vanish)
{
    void *pixels = calloc((size_t)2048 * 2048, 4);
    start_inspector(.draw = draw_large, .user = pixels);
    char text[256];
    const size_t size = (size_t)snprintf(
        text, sizeof text, "GET /api/frame?token=%s HTTP/1.1\r\nHost: localhost:%d\r\n\r\n", token,
        port);
    const int silent = send_raw(text, size / 2), deaf = send_raw(text, size);
    close(send_raw(text, size));
    while (seen.calls < 2)
        step_once();
    while_waiting = step_once;
    get("/api/hash");
    assert_int_equal(send(silent, text + size / 2, size - size / 2, 0), size - size / 2);
    while (seen.calls < 3)
        step_once();
    close(silent);
    close(deaf);
    tkw_inspect_stop(world);
    free(pixels);
}

static _Atomic tkw_time last_delta;

static void count_up(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_get(ctx->world, entity, Number)->value++;
    last_delta = ctx->delta;
}

static void plain_loop(void *unused)
{
    (void)unused;
    while (!tkw_take_stop(world))
        (void)tkw_step(world, MS(10));
}

static void library_loop(void *unused)
{
    (void)unused;
    (void)tkw_run(world, &(tkw_loop_desc){.frame_rate = 100});
}

static void windowless_loop(void *unused)
{
    (void)unused;
    while (!tkw_take_stop(world))
        if (tkw_inspect_due(world, MS(10))) (void)tkw_step(world, MS(10));
}

/* Leaves the loop running, at half speed. */
static void pace_a_loop(tw_thread *thread, void (*loop)(void *))
{
    const tkw_entity entity = spawn_with(Number);
    add_system(.query.all = TKW_TYPES(Number), .each = count_up);
    start_inspector(.paused = true);
    while_waiting = NULL;
    assert_true(tw_thread_start(thread, loop, NULL));
    get("/api/time");
    assert_reply("step", "0");
    order("{\"steps\":5}");
    assert_reply("step", "5");
    get("/api/entities/%s/Number", id_of(entity));
    assert_reply("value", "5");

    order("{\"paused\":false,\"speed\":0.5}");
    do
        get("/api/time");
    while (strtol(reply_at("step"), NULL, 10) < 8);
}

TEST(a_plain_loop_waits_in_tkw_step_and_its_delta_is_scaled)
{
    tw_thread thread;
    pace_a_loop(&thread, plain_loop);
    assert_int_equal(last_delta, MS(5));
    order("{\"paused\":true}");
    tkw_stop(world);
    tw_thread_join(&thread);
}

TEST(a_loop_that_asks_what_is_due_keeps_its_delta_at_any_pace)
{
    assert_true(tkw_inspect_due(world, MS(10)));
    tw_thread thread;
    pace_a_loop(&thread, windowless_loop);
    order("{\"paused\":true}");
    tkw_stop(world);
    tw_thread_join(&thread);
    assert_int_equal(last_delta, MS(10));
    assert_false(tkw_inspect_due(world, 0));
}

TEST(tkw_run_keeps_to_the_pace_and_stops_in_the_present)
{
    tw_thread thread;
    pace_a_loop(&thread, library_loop);
    order("{\"at\":3}");
    const long present = strtol(reply_at("present"), NULL, 10);
    tkw_stop(world);
    tw_thread_join(&thread);
    assert_int_equal(tkw_steps(world), present);
}

TEST(a_sleeping_loop_answers_without_taking_a_step)
{
    tw_thread thread;
    start_inspector();
    while_waiting = NULL;
    assert_true(tw_thread_start(&thread, library_loop, NULL));
    for (int i = 0; i < 5; i++)
        get("/api/time");
    assert_reply("step", "1");
    tkw_stop(world);
    tw_thread_join(&thread);
    assert_int_equal(tkw_steps(world), 1);
}

TEST(a_stop_is_quick_while_a_forked_child_holds_the_socket)
{
    start_inspector();
    get("/api/time");
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (!child) {
        char byte;
        close(ends[1]);
        _exit((int)read(ends[0], &byte, 1)); /* until the parent closes its end */
    }
    const uint64_t start = tw_nanoseconds();
    tkw_inspect_stop(world);
    const uint64_t milliseconds = (tw_nanoseconds() - start) / 1000000;
    close(ends[0]);
    close(ends[1]);
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_in_range(milliseconds, 0, 1500);
}

TEST(a_forked_child_can_stop_its_inspector_and_the_parents_goes_on)
{
    start_inspector();
    get("/api/time");
    const pid_t child = fork();
    assert_true(child >= 0);
    if (!child) {
        alarm(10);
        tkw_inspect_stop(world);
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    get("/api/time");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
