/* Editing a world through the API, undoing that, and asking who changed what. */
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "inspect/client.h"
#include "support/timeline.h"

typedef struct {
    tkw_string title;
    TKW_ARRAY_OF(tkw_entity) winners;
    int32_t round;
} Contest;
TKW_DESCRIBE(Contest, TKW_FIELDS(Contest, TKW_STRING(title), TKW_GROWABLE(winners), round));

#define post(body, ...) assert_int_equal(ask("POST", body, __VA_ARGS__), 200)

TEST(an_entity_is_spawned_as_a_scene_writes_it_and_destroyed)
{
    assert_ok(tkw_register(world, Position));
    const tkw_entity parent = tkw_spawn(world);
    start_inspector();
    const uint64_t before = tkw_hash(world);
    assert_rejected(ask("POST", "{\"components\":{\"Positon\":{}}}", "/api/entities"), 400,
                    "Position");
    assert_rejected(ask("POST", "{}, {}", "/api/entities"), 400, "not JSON");
    assert_rejected(ask("POST", "[]", "/api/entities"), 400, "an entity");
    assert_rejected(ask("POST", "{}", "/api/entities?parent=9v9"), 404, "not alive");
    assert_int_equal(tkw_hash(world), before);

    post("{\"components\":{\"Position\":{\"x\":3}}}", "/api/entities?parent=%s", id_of(parent));
    const tkw_entity child = tkw_first(tkw_children(world, parent));
    assert_non_null(strstr(reply_at("id"), id_of(child)));
    assert_exactly(value_of(child, Position).x, 3);
    assert_int_equal(ask("DELETE", "", "/api/entities/%s", id_of(child)), 200);
    assert_false(tkw_alive(world, child));
    post("", "/api/undo");
    assert_true(tkw_alive(world, child));
    post("", "/api/undo");
    assert_int_equal(tkw_hash(world), before);
    assert_rejected(ask("POST", "", "/api/undo"), 409, "nothing");
}

TEST(a_patch_is_whole_or_nothing_and_its_undo_keeps_the_order_of_siblings)
{
    const tkw_entity parent = tkw_spawn(world), first = tkw_spawn(world), last = tkw_spawn(world);
    assert_ok(tkw_attach(world, first, parent));
    assert_ok(tkw_attach(world, last, parent));
    start_inspector();
    assert_rejected(
        ask("PATCH", "{\"name\":\"x\",\"enabled\":3}", "/api/entities/%s", id_of(first)), 400,
        "true or false");
    assert_null(tkw_name(world, first));
    assert_int_equal(ask("PATCH", "{\"parent\":null}", "/api/entities/%s", id_of(first)), 200);
    assert_int_equal(tkw_child_count(world, parent), 1);
    run_steps(3);
    post("", "/api/undo");
    assert_int_equal(tkw_steps(world), 3);
    assert_true(tkw_same(tkw_first(tkw_children(world, parent)), first));
}

static void next_round(tkw_ctx *ctx)
{
    tkw_find(ctx->world, Contest, NULL)->round += tkw_steps(ctx->world) == 2;
}

TEST(a_service_is_edited_in_place_and_followed_over_the_history)
{
    tkw_entity gone = tkw_spawn(world);
    const Contest start = {{.text = "heats"}, {.items = &gone, .count = 1}, 0};
    const Contest *contest =
        tkw_service_add(world, &(tkw_service_desc){TKW_TYPE_OF(Contest), .value = &start});
    assert_ok(tkw_destroy(world, gone));
    add_system(.name = "referee", .update = next_round);
    start_inspector();
    order("{\"steps\":5}");
    put("\"final\"", "/api/state/tkw.service/Contest?field=title");
    post("{\"insert\":0}", "/api/state/tkw.service/Contest?field=winners");
    assert_string_equal(contest->title.text, "final");
    assert_int_equal(contest->winners.count, 2);
    assert_true(tkw_same(contest->winners.items[1], gone));
    assert_rejected(ask("POST", "{\"remove\":2}", "/api/state/tkw.service/Contest?field=winners"),
                    400, "2 items");

    get("/api/history/state/tkw.service/Contest?field=round");
    assert_reply("steps", "[0,3]");
    assert_reply("values", "[0,1]");
    assert_rejected(ask("GET", "", "/api/history/state/tkw.service/Contest?field=rond"), 400,
                    "rond");
    post("{\"find\":\"change\"}", "/api/history/state/tkw.service/Contest?field=round");
    assert_reply("systems", "['referee']");

    get("/api/state");
    json_t *parts = json_incref(json_object_get(reply.json, "parts"));
    for (size_t i = 0; i < json_array_size(parts); i++)
        get("/api/state/%s", json_string_value(json_object_get(json_array_get(parts, i), "name")));
    json_decref(parts);
}

TEST(undoing_a_change_of_an_arrays_length_keeps_what_its_other_items_have_become)
{
    tkw_entity three[] = {tkw_spawn(world), tkw_spawn(world), tkw_spawn(world)};
    const Contest start = {.winners = {.items = three, .count = 2}};
    Contest *contest =
        tkw_service_add(world, &(tkw_service_desc){TKW_TYPE_OF(Contest), .value = &start});
    start_inspector();
    post("{\"remove\":0}", "/api/state/tkw.service/Contest?field=winners");
    post("{\"insert\":1}", "/api/state/tkw.service/Contest?field=winners");
    run_steps(1);
    contest->winners.items[0] = three[2];
    post("", "/api/undo");
    post("", "/api/undo");
    assert_int_equal(contest->winners.count, 2);
    assert_same(contest->winners.items[0], three[0]);
    assert_same(contest->winners.items[1], three[2]);
}

TEST(a_search_whose_variables_are_not_joined_is_cut_and_says_so)
{
    spawn_numbered(5000, TKW_TYPES(Position));
    const tkw_entity boss = spawn_with(Health);
    for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Position))); tkw_next(&it);)
        assert_ok(tkw_attach(world, it.entity, boss));
    start_inspector();
    static const char *const wide[] = {"Position($a),Position($b),Position($c)",
                                       "Position,Position($b),$this!=$b", "$a!=$b",
                                       "!Health,Position($b)", "Position,Position(*),Position($b)"};
    for (size_t i = 0; i < LENGTH(wide) - 1; i++) {
        get("/api/search?from=4990&limit=20&text=%s", wide[i]);
        assert_reply("partial", "true");
        assert_int_equal(json_array_size(json_object_get(reply.json, "rows")), 20);
    }
    assert_rejected(ask("GET", "", "/api/search?text=%s", wide[LENGTH(wide) - 1]), 400, "in place");
    assert_rejected(ask("POST", "{\"until\":\"Position,Position($b)\"}", "/api/time"), 400,
                    "too many");

    static const char *const narrow[] = {
        "Position,Health($b)", "Position,ChildOf($this,$b)||OwnedBy($this,$b)",
        "Position($a),ChildOf($a,$b),!{ChildOf($a,$x),Position($x)}"};
    for (size_t i = 0; i < LENGTH(narrow); i++) {
        get("/api/search?text=%s", narrow[i]);
        assert_reply("partial", "false");
        assert_reply("total", "5000");
    }
}

static void push(tkw_batch *batch)
{
    Position *position = tkw_write(batch, Position);
    for (int i = 0; i < batch->count; i++)
        position[i].x += batch->dt;
}

static void lift(tkw_batch *batch)
{
    Position *position = tkw_write(batch, Position);
    for (int i = 0; i < batch->count; i++)
        position[i].y++;
}

static void count_call(tkw_world *unused, void *user)
{
    (void)unused, (void)user;
    seen.calls++;
}

static void ask_for_a_call(tkw_ctx *ctx)
{
    (void)tkw_after_step(ctx->world, count_call, NULL);
}

TEST(a_replay_tells_the_systems_of_one_pass_apart_and_leaves_no_trace)
{
    const tkw_entity entity = spawn_with(Position);
    add_system(.name = "push", .writes = TKW_TYPES(Position), .batch = push);
    add_system(.name = "lift", .writes = TKW_TYPES(Position), .batch = lift);
    add_system(.name = "ask", .update = ask_for_a_call);
    start_inspector();
    order("{\"steps\":4}");
    const uint64_t present = tkw_hash(world);
    post("{\"find\":\"change\",\"up_to\":2}", "/api/history/entities/%s/Position?field=x",
         id_of(entity));
    assert_reply("", "{'step':2,'since':1,'systems':['push'],'reproduced':true}");
    post("{\"find\":\"change\"}", "/api/history/entities/%s/Position?field=y", id_of(entity));
    assert_reply("", "{'step':4,'since':3,'systems':['lift'],'reproduced':true}");
    assert_rejected(ask("POST", "{\"find\":\"birth\"}", "/api/history/entities/%s", id_of(entity)),
                    404, "no such birth");
    assert_int_equal(tkw_hash(world), present);
    order("{\"steps\":1}");
    assert_int_equal(seen.calls, 5);
}

TEST(a_loop_that_overruns_a_match_is_taken_back_to_it)
{
    spawn_with(Position);
    add_system(.name = "lift", .writes = TKW_TYPES(Position), .batch = lift);
    start_inspector();
    assert_rejected(ask("POST", "{\"until\":\"Positon\"}", "/api/time"), 400, "Position");
    order("{\"until\":\"Position.y > 2\"}");
    run_steps(6);
    get("/api/time");
    assert_reply("until.matched", "3");
    assert_reply("step", "3");
    assert_reply("paused", "true");
}

TEST(an_edit_is_not_taken_for_a_match_in_the_next_step)
{
    const tkw_entity entity = spawn_with(Position);
    start_inspector();
    order("{\"until\":\"Position.y > 2\"}");
    put("5", "/api/entities/%s/Position?field=y", id_of(entity));
    order("{\"steps\":2}");
    assert_reply("until.matched", "null");
}

TEST(a_search_that_was_set_before_a_session_does_not_rewind_it)
{
    static const tkw_type session = {.name = "tkw.Session", .size = 4, .align = 4, .local = true};
    static int32_t figures;
    spawn_with(Position);
    add_system(.name = "lift", .writes = TKW_TYPES(Position), .batch = lift);
    start_inspector();
    order("{\"until\":\"Position.y > 2\"}");
    assert_non_null(tkw_service_add(world, &(tkw_service_desc){&session, .resource = &figures}));
    run_steps(6);
    get("/api/time");
    assert_reply("step", "6");
    assert_reply("until", "null");
}

static void skip_most(tkw_ctx *ctx)
{
    if (tkw_steps(ctx->world) != 700) (void)tkw_history_skip(ctx->world);
}

TEST(steps_that_are_too_many_to_replay_are_blamed_on_nothing)
{
    const tkw_entity entity = spawn_with(Position);
    add_system(.name = "lift", .writes = TKW_TYPES(Position), .batch = lift);
    add_system(.name = "skip", .update = skip_most);
    assert_ok(tkw_history_keep(world, 4));
    run_steps(701);
    start_inspector();
    post("{\"find\":\"change\"}", "/api/history/entities/%s/Position?field=y", id_of(entity));
    assert_reply("", "{'step':701,'since':0,'systems':null,'reproduced':false}");
}

TEST(idle_connections_hold_up_no_request_and_an_expected_continue_is_sent)
{
    start_inspector();
    int idle[40];
    for (size_t i = 0; i < LENGTH(idle); i++)
        idle[i] = send_raw("", 0);
    get("/api/hash");
    assert_int_equal(poll(&(struct pollfd){.fd = idle[0], .events = POLLIN}, 1, 0), 0);
    for (size_t i = 0; i < LENGTH(idle); i++)
        close(idle[i]);

    static const char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";
    char text[256];
    const int size = snprintf(text, sizeof text,
                              "POST /api/time?token=%s HTTP/1.1\r\nHost: localhost:%d\r\n"
                              "Expect: 100-continue\r\nContent-Length: 2\r\n\r\n",
                              token, port);
    const int line = send_raw(text, (size_t)size);
    assert_int_equal(recv(line, text, strlen(go_on), MSG_WAITALL), strlen(go_on));
    assert_memory_equal(text, go_on, strlen(go_on));
    assert_int_equal(send(line, "{}", 2, 0), 2);
    assert_int_equal(receive(line), 200);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
