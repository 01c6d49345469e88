/* Saves in files and in memory, and what can go wrong with them. */
#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64 /* NOLINT */
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#endif

#include "base/bulk_hash.h"
#include "base/hash.h"
#include "support/owning.h"
#include "support/playground.h"
#include "support/saving.h"
#include "support/timeline.h"

#define SLOT "sauvegard\xc3\xa9 1.tkw"

/* Empties the working folder, which is the tests' own, and returns how many files it had. */
static int clear_folder(void)
{
    int count = 0;
#ifdef _WIN32
    _WDIR *folder = _wopendir(L".");
    for (const struct _wdirent *entry; folder && (entry = _wreaddir(folder));)
        count += _wunlink(entry->d_name) == 0;
    if (folder) _wclosedir(folder);
#else
    DIR *folder = opendir(".");
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += unlink(entry->d_name) == 0;
    if (folder) closedir(folder);
#endif
    return count;
}

static void open_playground(int steps)
{
    reopen_world();
    playground_define(world, 30);
    assert_ok(playground_play(world, steps));
}

/* `call` puts its failure in `error`, and leaves the log and the world alone. */
static tkw_error error;
#define assert_fails(call, expected, words)                                  \
    do {                                                                     \
        const uint64_t hash_ = tkw_hash(world), epoch_ = tkw_epoch(world);   \
        assert_status(call, expected);                                       \
        assert_status(error.status, expected);                               \
        if (!strstr(error.message, words)) fail_msg("%s", error.message);    \
        assert_true(tkw_hash(world) == hash_ && tkw_epoch(world) == epoch_); \
    } while (0)

static tkw_status load_bytes(const void *bytes, size_t size)
{
    return tkw_load_with(world, &(tkw_load_desc){.bytes = bytes, .size = size}, &error);
}

TEST(the_checksum_is_as_the_manual_gives_it_with_vectors_and_without)
{
    static const uint64_t vectors[][2] = {
        {1, 0x9fca2fe0ccf041fe},   {8, 0xd752a84366fe6998},    {63, 0x73835ab1f1834444},
        {64, 0x8e14f14c380f58f0},  {100, 0x8ee950f7b93dc764},  {512, 0xc707648e34d8daca},
        {513, 0x9525f399bff148a5}, {1031, 0x078dbf18053381ff}, {1600, 0x3fe2aa3e7c2349cc},
    }; /* size, and what the steps in docs/formats.md give */
    unsigned char bytes[1600];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(i * i + 7 * i + 3);
    for (size_t i = 0; i < LENGTH(vectors); i++) {
        assert_int_equal(tw_bulk_hash(0, bytes, vectors[i][0]), vectors[i][1]);
        assert_int_equal(tw_bulk_hash_portably(0, bytes, vectors[i][0], NULL), vectors[i][1]);
    }
}

TEST(the_checksum_of_version_1_is_xxh64)
{
    static const uint64_t vectors[][3] = {
        {0, 0, 0xef46db3751d8e999},
        {1, 0, 0x1f25c8d0bc1f4bb6},
        {3, 0, 0x03925f881277ed8a},
        {4, 0, 0xbb199537cf42fa2d},
        {7, 0, 0xf9caf6561dc2f2cc},
        {8, 0, 0xf1fa9f9c6f9769c9},
        {12, 0, 0x956c5449e13eaf4a},
        {31, 0, 0xab0f2550d70d4af5},
        {32, 0, 0x6e110801eeeaf7c8},
        {33, 0, 0xc29756a35d78df17},
        {63, 0, 0xc80f552c40ddfd81},
        {64, 0, 0xa4102a8c8c51e2b4},
        {1000, 0, 0xd1fa83cb03a9542a},
        {7, 0x123456789abcdef, 0x018c00265352d527},
        {100, 0x123456789abcdef, 0x41bd43c965568c36},
    }; /* size, seed, and what the reference implementation gives */
    unsigned char bytes[1000];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)(i * i + 7 * i + 3);
    for (size_t i = 0; i < LENGTH(vectors); i++)
        assert_int_equal(tw_checksum(vectors[i][1], bytes, vectors[i][0]), vectors[i][2]);
}

TEST(a_world_from_a_file_goes_on_as_the_saved_one_does)
{
    open_playground(20);
    error = (tkw_error){.status = TKW_ERROR_FILE, .message = "stale"};
    assert_ok(tkw_save(world, SLOT, &error));
    assert_true(!error.status && !*error.message);
    assert_ok(playground_play(world, 20));
    const uint64_t hash = tkw_hash(world);
    open_playground(0);
    assert_ok(tkw_load(world, SLOT, NULL));
    assert_ok(playground_play(world, 20));
    assert_int_equal(tkw_hash(world), hash);
    assert_int_equal(clear_folder(), 1);
}

TEST(the_link_to_a_child_with_a_recycled_handle_holds)
{
    const tkw_entity stale = tkw_spawn(world), parent = tkw_spawn(world);
    assert_ok(tkw_destroy(world, stale));
    const tkw_entity child = tkw_spawn(world);
    assert_int_equal(child.index, stale.index);
    assert_ok(tkw_attach(world, child, parent));
    save();
    reopen_world();
    assert_ok(load());
    assert_same(tkw_parent(world, child), parent);
    assert_false(tkw_alive(world, stale));
    assert_ok(tkw_destroy(world, parent));
    assert_false(tkw_alive(world, child));
}

TEST(a_save_loaded_twice_leaves_one_copy)
{
    spawn_numbered(40, TKW_TYPES(Position));
    save();
    assert_ok(load());
    assert_ok(load());
    assert_count(40, .all = TKW_TYPES(Number));
}

typedef struct {
    char mark, text[6];
    int64_t cache;
} Padded;
TKW_COMPONENT(Padded, TKW_FIELDS(Padded, mark, text, TKW_SKIP(cache)),
              TKW_DEFAULTS(Padded, {.cache = -1}));

TEST(padding_and_skipped_fields_stay_out_of_a_save_and_a_buffer_can_be_used_again)
{
    const tkw_entity e = spawn_with(Padded);
    save();
    memset(&value_of(e, Padded), 'x', sizeof(Padded));
    value_of(e, Padded).mark = value_of(e, Padded).text[0] = 0;
    tkw_buffer buffer = {0};
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL));
    const void *bytes = buffer.bytes;
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL));
    assert_ptr_equal(buffer.bytes, bytes);
    assert_int_equal(buffer.size, saved.size);
    assert_memory_equal(buffer.bytes, saved.bytes, saved.size);
    tkw_buffer_free(&buffer);
    assert_ok(load());
    assert_true(value_of(e, Padded).cache == -1);
}

typedef struct {
    bool flags[3];
    Padded many[50];
    char text[704];
} Bulky;
TKW_COMPONENT(Bulky, TKW_FIELDS(Bulky, flags, TKW_STRUCT(many, Padded), text));

static void fill_with_litter(Padded *value, int litter, int mark)
{
    memset(value, litter, sizeof *value);
    value->mark = (char)(mark % 100);
    memcpy(value->text, "a", 2);
}

static void save_littered(int litter)
{
    reopen_world();
    for (int i = 0; i < 150; i++)
        fill_with_litter(&value_of(spawn_with(Padded), Padded), litter, i);
    for (int i = 0; i < 3; i++) {
        Bulky *bulky = memset(&value_of(spawn_with(Bulky), Bulky), litter, sizeof *bulky);
        memset(bulky->flags, i % 2, sizeof bulky->flags);
        for (int at = 0; at < 50; at++)
            fill_with_litter(&bulky->many[at], litter, at);
        ((char *)memset(bulky->text, 't', 600))[600] = 0;
    }
    assert_ok(tkw_settle(world));
    save();
}

TEST(so_they_do_in_whole_columns_and_in_large_values_and_all_the_rest_comes_back)
{
    static test_save clean;
    save_littered(0);
    clean = saved;
    save_littered('x');
    assert_int_equal(saved.size, clean.size);
    assert_memory_equal(saved.bytes, clean.bytes, clean.size);
    const uint64_t hash = tkw_hash(world);
    assert_ok(load());
    assert_int_equal(tkw_hash(world), hash);
    for (tkw_iter it = tkw_iterate(world, &(tkw_query){.all = TKW_TYPES(Padded)}); tkw_next(&it);)
        assert_true(value_of(it.entity, Padded).cache == -1);
}

typedef Boxed Opaque;
TKW_COMPONENT(Opaque, .copy = copy_box, .drop = drop_box);

TEST(what_cannot_be_saved_or_read_is_refused_with_its_path_and_cause)
{
    assert_fails(tkw_load(world, "missing.tkw", &error), TKW_ERROR_FILE,
                 "missing.tkw: cannot read it: No such file");
    assert_fails(tkw_load(world, ".", &error), TKW_ERROR_FILE, "directory");
    assert_fails(tkw_save(world, ".", &error), TKW_ERROR_FILE, "directory");
    assert_fails(tkw_save(world, "missing/slot.tkw", &error), TKW_ERROR_FILE, "cannot write");
    assert_fails(tkw_save(world, "", &error), TKW_ERROR_FILE, "cannot write");
    assert_fails(tkw_save(world, NULL, &error), TKW_ERROR_ARGUMENT, ".path");
    assert_fails(tkw_load_with(world, NULL, &error), TKW_ERROR_ARGUMENT, ".path");
    assert_refused(tkw_load(world, "missing.tkw", NULL), TKW_ERROR_FILE, "missing.tkw");
    spawn_with(Opaque);
    assert_fails(tkw_save(world, SLOT, &error), TKW_ERROR_TYPE, "Opaque cannot be saved");
    assert_int_equal(clear_folder(), 0);
}

TEST(a_long_path_is_shortened_between_characters_and_leaves_room_for_the_cause)
{
    char path[1000] = "missing/";
    size_t end = strlen(path);
    for (; end < 900; end += 3)
        memcpy(path + end, "\xc3\xa9/", 4);
    memcpy(path + end, "slot.tkw0", 10);
    for (size_t length = end + 9; length > end + 6; path[--length] = 0) {
        assert_fails(tkw_load(world, path, &error), TKW_ERROR_FILE, "No such file");
        assert_true(strncmp(error.message, "...", 3) == 0 && error.message[3] != '\xa9');
    }
}

static void seal(size_t size)
{
    saved.size = size;
    memcpy(saved.bytes + 16, &(uint64_t){size}, 8);
    memcpy(saved.bytes + size - 8, &(uint64_t){tw_bulk_hash(0, saved.bytes, size - 8)}, 8);
}

static void save_a_small_world(void)
{
    const tkw_entity e = spawn_lasting('A', 50);
    add_delayed(.name = "fuse", .expired = note_expiry);
    assert_ok(tkw_set(world, e, Purse, {{.text = "gold"}, {(int32_t[]){1, 2}, 2, 0}}));
    assert_ok(tkw_set_name(world, e, "miser"));
    assert_ok(tkw_attach(world, tkw_spawn(world), e));
    tkw_act(world, e, TKW_SERIAL(TKW_WAIT(MS(9)), TKW_SET(Health, {1})));
    run_steps(1);
    save();
    run_steps(1);
}

TEST(a_save_cut_at_any_length_is_refused_even_with_a_right_checksum)
{
    save_a_small_world();
    assert_fails(load_bytes(saved.bytes, 0), TKW_ERROR_DATA, "empty");
    for (size_t size = 1; size < saved.size; size++) {
        void *exact = memcpy(test_malloc(size), saved.bytes, size);
        assert_fails(load_bytes(exact, size), TKW_ERROR_DATA, "cut short");
        test_free(exact);
    }
    while (saved.size > 32) {
        seal(saved.size - 1);
        assert_fails(load_bytes(saved.bytes, saved.size), TKW_ERROR_DATA, "damaged");
    }
}

TEST(a_changed_bit_anywhere_is_noticed)
{
    save_a_small_world();
    for (size_t at = 0; at < saved.size; at++) {
        saved.bytes[at] ^= (unsigned char)(1 << at % 8);
        assert_fails(load_bytes(saved.bytes, saved.size),
                     at >= 8 && at < 16 ? TKW_ERROR_VERSION : TKW_ERROR_DATA, "save");
        saved.bytes[at] ^= (unsigned char)(1 << at % 8);
    }
    assert_ok(load());
}

TEST(a_foreign_a_newer_and_a_mangled_file_each_get_their_reason)
{
    save_a_small_world();
    assert_fails(load_bytes("{\"tickwork\": 1}", 15), TKW_ERROR_DATA, "with tkw_scene_load");
    assert_fails(load_bytes("\x89PNG\r\n\x1a\n", 8), TKW_ERROR_DATA, "not a Tickwork save");
    assert_fails(load_bytes("\x89TKW\n\x1a\n\x01", 8), TKW_ERROR_DATA, "copied as text");
    assert_fails(load_bytes(saved.bytes, saved.size + 1), TKW_ERROR_DATA, "longer than it says");
    saved.bytes[8] = 3;
    seal(saved.size);
    assert_fails(load_bytes(saved.bytes, saved.size), TKW_ERROR_VERSION, "format 3");
}

#ifndef _WIN32

/* A file with holes, which take no room. */
static void make_file(const char *start, off_t size)
{
    FILE *file = fopen(SLOT, "wb");
    assert_true(file && fputs(start, file) >= 0 && fclose(file) == 0);
    assert_int_equal(truncate(SLOT, size), 0);
}

TEST(a_file_past_the_limit_is_refused_unread)
{
    make_file(TKW_SAVE_MAGIC, (off_t)5 << 30);
    const size_t calls = world_heap.calls;
    assert_fails(tkw_load(world, SLOT, &error), TKW_ERROR_LIMIT, "4 GiB");
    assert_int_equal(world_heap.calls, calls);
    clear_folder();
}

#endif

/* The heap refuses a block of a gigabyte, which would show as TKW_ERROR_MEMORY. */
TEST(no_count_is_believed_beyond_what_the_file_could_hold)
{
    save_a_small_world();
    const uint64_t hash = tkw_hash(world);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    for (size_t at = 24; at + 12 <= saved.size; at++) {
        uint32_t was;
        memcpy(&was, saved.bytes + at, sizeof was);
        memcpy(saved.bytes + at, &(uint32_t){0x7ffffff0}, sizeof was);
        seal(saved.size);
        if (!load_bytes(saved.bytes, saved.size)) assert_ok(tkw_snapshot_restore(world, snapshot));
        assert_int_equal(tkw_hash(world), hash);
        memcpy(saved.bytes + at, &was, sizeof was);
    }
    assert_int_equal(world_heap.refusals, 0);
    tkw_snapshot_free(snapshot);
}

typedef struct {
    tkw_entity aim;
    tkw_node node;
} Tied;
TKW_COMPONENT(Tied, TKW_FIELDS(Tied, TKW_LINK(aim, CLEAR), TKW_NODE(node)));

static void keep_context(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer, (void)owner, (void)payload;
    seen.ctx = *ctx;
}

static tkw_time never_again(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return TKW_NEVER;
}

static void stay_idle(tkw_ctx *ctx)
{
    (void)ctx;
}

/* It has a little of each thing whose parts must agree with one another. */
static void save_a_tangled_world(void)
{
    const tkw_entity a = spawn_lasting('A', 50), b = spawn_lasting('B', 3);
    add_delayed(.name = "fuse", .expired = never_again);
    add_system("sorted", .order_by = TKW_KEY(Lifetime, span));
    add_system("ear", .events = TKW_TYPES(Number), .update = stay_idle);
    add_callback("ring", .fire = keep_context);
    assert_ok(tkw_set_name(world, a, "a"));
    assert_ok(tkw_attach(world, b, a));
    assert_ok(tkw_set(world, b, Tied, {.aim = a}));
    assert_ok(tkw_list_push_back(world, (tkw_list){TKW_KEY(Tied, node), a}, b));
    start_timer("ring", MS(3), .owner = a);
    start_timer("ring", MS(4), .owner = a);
    start_timer("ring", .delay = MS(5));
    start_timer("ring", .delay = 1);
    tkw_act(world, a, TKW_REPEAT(2, TKW_TWEEN_BY(Lifetime, span, 9, MS(3))));
    tkw_act(world, NO_ENTITY, TKW_RACE(TKW_WAIT(1), TKW_WAIT(MS(9))));
    tkw_act(world, NO_ENTITY, TKW_WAIT_STEPS(3));
    run_steps(1);
    const tkw_entity gone[] = {spawn_with(Lifetime), tkw_spawn(world), tkw_spawn(world)};
    for (size_t i = 0; i < LENGTH(gone); i++)
        assert_ok(tkw_destroy(world, gone[i]));
    assert_ok(tkw_send(world, a, Number, {1}));
    save();
}

/* Its steps may complain of what the damage has made of it. */
static void assert_world_is_usable(void)
{
    tkw_buffer buffer = {0};
    for (int round = 0; round < 2; round++) {
        const uint64_t hash = tkw_hash(world);
        assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL));
        assert_ok(load_bytes(buffer.bytes, buffer.size));
        assert_int_equal(tkw_hash(world), hash);
        const size_t count = tkw_count(world, QUERY(.disabled_too = true));
        for (int i = 0; i < 5; i++)
            assert_true(tkw_alive(world, tkw_spawn(world)));
        assert_count(count + 5, .disabled_too = true);
        (void)tkw_step(world, MS(5));
        for (tkw_iter it = tkw_iterate(world, NULL); round && tkw_next(&it);)
            assert_ok(tkw_destroy(world, it.entity));
        log_clear();
    }
    assert_int_equal(tkw_count(world, NULL), 0);
    tkw_buffer_free(&buffer);
}

/* A number that is off by one passes the checks of range, and meets those of consistency. */
TEST(a_save_with_a_byte_off_by_one_and_a_right_checksum_is_refused_or_gives_a_usable_world)
{
    save_a_tangled_world();
    for (size_t at = 24; at + 8 < saved.size; at++) {
        const unsigned char was = saved.bytes[at];
        for (int change = was ? -1 : 1; change <= 1; change += 2) {
            const uint64_t hash = tkw_hash(world);
            saved.bytes[at] = (unsigned char)(was + change);
            seal(saved.size);
            if (load_bytes(saved.bytes, saved.size))
                assert_int_equal(tkw_hash(world), hash);
            else
                assert_world_is_usable();
        }
        saved.bytes[at] = was;
    }
}

TEST(no_save_is_written_with_a_type_too_deep_or_too_wide_to_load)
{
    static tkw_field fields[4098], nested[20][2];
    static char names[4097][8];
    tkw_type types[20] = {*TKW_TYPE_OF(Number)};
    int depth = 0;
    for (; depth < 19; depth++) {
        reopen_world();
        if (tkw_add_type(world, tkw_spawn(world), &types[depth])) break;
        save();
        assert_ok(load());
        nested[depth][0] = (tkw_field){"in", 0, 4, TKW_KIND_STRUCT, .type = &types[depth]};
        types[depth + 1] = (tkw_type){"Outer", nested[depth], .size = 4, .align = 4};
    }
    assert_in_range(depth, 16, 17);
    assert_logged_once(TKW_ERROR_TYPE, "16");

    for (size_t i = 0; i < 4097; i++) {
        (void)snprintf(names[i], sizeof names[i], "%zx", i);
        fields[i] = (tkw_field){names[i], i, 1, .kind = TKW_KIND_U8};
    }
    assert_ok(tkw_register_type(world, &(tkw_type){"Wide", fields, .size = 4097, .align = 1}));
    assert_fails(tkw_save(world, SLOT, &error), TKW_ERROR_LIMIT, "more than 4096 fields");
}

TEST(a_timer_that_is_overdue_beyond_all_measure_fires_as_late_as_can_be_told)
{
    add_callback("ring", .fire = keep_context);
    start_timer("ring", .delay = TKW_HOUR);
    save();
    size_t at = 0;
    while (at + 8 < saved.size && memcmp(saved.bytes + at, &(tkw_time){TKW_HOUR}, 8) != 0)
        at++;
    memcpy(saved.bytes + at, &(tkw_time){-TKW_NEVER}, 8);
    seal(saved.size);
    assert_ok(load());
    run_steps(1);
    assert_true(seen.ctx.late == TKW_NEVER);
}

static const char *const extras[] = {
    "component \"Health\"",    "tag \"Enemy\"",     "clock \"moon\"",
    "service \"Number\"",      "part \"weather\"",  "system \"brain\"",
    "delayed system \"fuse\"", "callback \"ring\"", "inbox \"Velocity/ear\""};

static void add_extra(size_t which, tkw_entity e)
{
    switch (which) {
    case 0: assert_ok(tkw_add(world, e, Health)); break;
    case 1: assert_ok(tkw_add(world, e, Enemy)); break;
    case 2: assert_ok(tkw_clock_add(world, "moon")); break;
    case 3: tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(Number)}); break;
    case 4: tkw_part_add(world, &(tkw_part_desc){.name = "weather", .size = 4}); break;
    case 5: add_system("brain", .state = TKW_TYPE_OF(Grid), .update = note_update); break;
    case 6: add_delayed(.name = "fuse", .expired = note_expiry); break;
    case 7:
        add_callback("ring", .fire = keep_context);
        start_timer("ring", TKW_HOUR, .owner = e);
        break;
    default:
        add_system("ear", .events = TKW_TYPES(Velocity), .update = note_update);
        assert_ok(tkw_send(world, e, Velocity, {1, 2}));
    }
}

TEST(what_the_program_lacks_is_refused_by_name_unless_it_is_to_be_skipped)
{
    for (size_t i = 0; i < LENGTH(extras); i++) {
        reopen_world();
        const tkw_entity e = spawn_lasting('A', 50);
        add_extra(i, e);
        run_steps(1);
        save();
        reopen_world();
        assert_ok(tkw_register(world, Lifetime));
        assert_fails(load_bytes(saved.bytes, saved.size), TKW_ERROR_NAME, extras[i]);
        assert_ok(load(.skip_unknown = true));
        run_steps(60);
        assert_true(value_of(e, Lifetime).span == MS(50));
        assert_ok(tkw_destroy(world, e));
    }
}

TEST(a_type_or_a_system_that_held_nothing_is_not_missed)
{
    add_system("plain", .query.all = TKW_TYPES(Position), .inserted = note_inserted);
    add_system("idle", .query.all = TKW_TYPES(Grid), .delay = lifetime_of, .expired = note_expiry);
    add_system("deaf", .events = TKW_TYPES(Velocity), .changed = TKW_TYPES(Position),
               .each = note_each);
    spawn_with(Position);
    run_steps(1);
    assert_ok(tkw_destroy(world, spawn_with(Health)));
    save();
    reopen_world();
    assert_ok(tkw_register(world, Position));
    assert_ok(load());
    assert_count(1, .all = TKW_TYPES(Position));
}

#ifndef _WIN32

static void die(int number)
{
    (void)number;
    (void)raise(SIGKILL);
}

/* Saves in a child process whose disk is full after `room` bytes, and returns how that ended. */
static int save_with_room_for(off_t room, void (*when_full)(int))
{
    const pid_t child = fork();
    if (!child) {
        if (signal(SIGXFSZ, when_full) == SIG_ERR ||
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)room, (rlim_t)room}))
            _exit(99);
        _exit((int)tkw_save(world, SLOT, &error));
    }
    int ending = 0;
    assert_int_equal(waitpid(child, &ending, 0), child);
    return ending;
}

TEST(after_a_full_disk_or_a_kill_in_mid_save_the_earlier_save_loads)
{
    for (int round = 0; round < 6; round++) {
        open_playground(5);
        const uint64_t earlier = tkw_hash(world);
        assert_ok(tkw_save(world, SLOT, NULL));
        assert_ok(playground_play(world, 5));
        save();
        const bool killed = round % 2;
        const int ending =
            save_with_room_for(((off_t)saved.size - 1) * (round / 2) / 2, killed ? die : SIG_IGN);
        assert_true(killed ? WIFSIGNALED(ending) && WTERMSIG(ending) == SIGKILL
                           : WIFEXITED(ending) && WEXITSTATUS(ending) == TKW_ERROR_FILE);
        assert_ok(tkw_load(world, SLOT, NULL));
        assert_int_equal(tkw_hash(world), earlier);
        assert_ok(tkw_save(world, SLOT, NULL));
        assert_int_equal(clear_folder(), 1 + killed);
    }
}

#endif

static bool save_with_little_memory(size_t first, size_t count)
{
    const size_t refusals = world_heap.refusals;
    tkw_buffer buffer = {0};
    refuse_allocations(first, count);
    const bool failed =
        ran_out_of_memory(tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL));
    assert_int_equal(buffer.size, failed ? 0 : saved.size);
    assert_true(failed || memcmp(buffer.bytes, saved.bytes, saved.size) == 0);
    tkw_buffer_free(&buffer);
    return world_heap.refusals > refusals;
}

static uint64_t saved_hash;

static bool load_with_little_memory(size_t first, size_t count)
{
    open_playground(1);
    const uint64_t hash = tkw_hash(world);
    refuse_allocations(first, count);
    const bool failed = ran_out_of_memory(tkw_load(world, SLOT, NULL));
    assert_int_equal(tkw_hash(world), failed ? hash : saved_hash);
    if (failed) assert_ok(load());
    assert_int_equal(tkw_hash(world), saved_hash);
    assert_ok(playground_play(world, 1));
    return world_heap.refusals > 0;
}

typedef Target Chaser;
TKW_COMPONENT(Chaser, TKW_FIELDS(Chaser, TKW_LINK(entity, CLEAR)));

static bool load_after_a_failed_set_up(size_t first, size_t count)
{
    reopen_world();
    refuse_allocations(first, count);
    ran_out_of_memory(tkw_register(world, Chaser));
    if (!tkw_type_find(world, "Chaser")) return true;
    assert_ok(load());
    assert_ok(tkw_destroy(world, (tkw_entity){1, 1}));
    assert_same(value_of(((tkw_entity){2, 1}), Chaser).entity, NO_ENTITY);
    return world_heap.refusals > 0;
}

TEST(a_type_whose_registering_ran_out_of_memory_still_gets_its_links)
{
    const tkw_entity target = tkw_spawn(world);
    assert_ok(tkw_set(world, tkw_spawn(world), Chaser, {target}));
    save();
    assert_in_range(refuse_from_each_allocation(load_after_a_failed_set_up, 1), 5, 100);
}

TEST(a_save_or_a_load_that_runs_out_of_memory_changes_nothing)
{
    open_playground(40);
    save();
    saved_hash = tkw_hash(world);
    assert_ok(tkw_save(world, SLOT, NULL));
    assert_in_range(refuse_from_each_allocation(save_with_little_memory, 1), 20, 2000);
    assert_in_range(refuse_from_each_allocation(load_with_little_memory, 1), 20, 2000);
    clear_folder();
}

static void ring_never(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
    fail();
}

/* Gives it a timer and an action, and returns a sum of the three handles. */
static uint64_t spawn_waiting(tkw_entity *entity)
{
    *entity = tkw_spawn(world);
    const tkw_timer timer = tkw_timer_start(
        world, &(tkw_timer_desc){.callback = "never", .delay = TKW_HOUR, .owner = *entity});
    const tkw_action action = tkw_act(world, *entity, TKW_WAIT(TKW_HOUR));
    return scramble(entity->index * 7 + entity->generation) +
           (uint64_t)scramble(timer.index * 5 + timer.generation) +
           scramble(action.index * 3 + action.generation);
}

static uint64_t digest_of_next_handles(int count)
{
    uint64_t digest = 0;
    for (tkw_entity entity; count--;)
        digest = digest * 31 + spawn_waiting(&entity);
    return digest;
}

/* The survivors have the highest indices, which are far above the size of the file. */
TEST(a_save_after_a_peak_is_small_and_keeps_the_order_in_which_handles_are_used_again)
{
    enum { PEAK = 9000, HANDLES = 4 * PEAK, SURVIVORS = 3 };
    static tkw_entity all[PEAK];
    for (int shuffled = 0; shuffled < 2; shuffled++) {
        reopen_world();
        assert_ok(
            tkw_timer_register(world, &(tkw_timer_callback){.name = "never", .fire = ring_never}));
        for (int i = 0; i < PEAK; i++)
            (void)spawn_waiting(&all[i]);
        for (int i = 0; i < PEAK - SURVIVORS; i++)
            assert_ok(tkw_destroy(world, all[shuffled ? i * 4001 % (PEAK - SURVIVORS) : i]));
        run_steps(40);
        save();
        assert_in_range(saved.size, 0, shuffled ? 3 * HANDLES : HANDLES);
        const uint64_t hash = tkw_hash(world), digest = digest_of_next_handles(PEAK);
        assert_ok(load());
        assert_int_equal(tkw_hash(world), hash);
        assert_int_equal(digest_of_next_handles(PEAK), digest);
    }
}

TEST(a_deadline_can_have_an_id_above_the_size_of_its_save)
{
    enum { PEAK = 20000 };
    static tkw_timer timers[PEAK];
    assert_ok(
        tkw_timer_register(world, &(tkw_timer_callback){.name = "never", .fire = ring_never}));
    for (int i = 0; i < PEAK; i++)
        timers[i] =
            tkw_timer_start(world, &(tkw_timer_desc){.callback = "never", .delay = TKW_HOUR});
    for (int i = 0; i < PEAK - 1; i++)
        assert_ok(tkw_timer_cancel(world, timers[i]));
    save();
    assert_in_range(saved.size, 0, PEAK / 2);
    assert_ok(load());
    assert_int_equal(tkw_timer_left(world, timers[PEAK - 1]), TKW_HOUR);
}

int main(int argc, char **argv)
{
    char folder[] = "saves-XXXXXX";
#ifdef _WIN32
    if (!_mktemp(folder) || mkdir(folder) != 0 || chdir(folder) != 0) return 1;
#else
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
#endif
    const int failed = run_suite(argc, argv);
    clear_folder();
    return chdir("..") != 0 || rmdir(folder) != 0 || failed;
}
