/* Writing pairs. An entity's targets have an order, and so have its sources. A load adds pairs in
 * the order of the file, so that must agree with both. */
#include "base/arena.h"
#include "scene/field.h"
#include "scene/format.h"
#include "scene/writer.h"

/* One end's lists of the entities at the other end, all by their positions in the file. */
typedef struct end_lists {
    uint32_t *others;
    size_t *next, *end; /* in .others, for each entity */
} end_lists;

typedef struct pair_dumper {
    tws_writer *writer;
    const tws_listing *listing;
    tw_arena arena;
    const tkw_type *relation;
    end_lists targets, sources; /* the same, if it is symmetric */
    size_t written;
} pair_dumper;

#define NOBODY UINT32_MAX

static void *take(pair_dumper *dump, size_t count, size_t size)
{
    void *block = count < SIZE_MAX / size ? tw_arena_take(&dump->arena, count * size) : NULL;
    if (!block)
        tws_fail_call(dump->writer->call, TKW_ERROR_MEMORY, "%s: out of memory",
                      dump->writer->source);
    return block;
}

static bool list_end(pair_dumper *dump, size_t most, bool targets, end_lists *lists)
{
    tkw_world *world = dump->writer->call->world;
    const tws_listing *listing = dump->listing;
    *lists =
        (end_lists){take(dump, most, sizeof(uint32_t)), take(dump, listing->count, sizeof(size_t)),
                    take(dump, listing->count, sizeof(size_t))};
    if (!lists->others || !lists->next || !lists->end) return false;
    size_t count = 0;
    for (size_t i = 0; i < listing->count; i++) {
        lists->next[i] = count;
        tkw_iter it = targets ? tkw_targets_type(world, listing->entities[i], dump->relation)
                              : tkw_sources_type(world, dump->relation, listing->entities[i]);
        while (tkw_next(&it))
            if (!tkw_is_local(it.entity))
                lists->others[count++] = listing->positions[it.entity.index];
        lists->end[i] = count;
    }
    return true;
}

static uint32_t first_left(const end_lists *lists, uint32_t entity)
{
    return lists->next[entity] < lists->end[entity] ? lists->others[lists->next[entity]] : NOBODY;
}

static void write_relation(tws_writer *writer, const tkw_type *relation)
{
    tws_write_key(writer, "relation");
    tws_write_name(writer, tws_short_name(writer->call->world, relation));
}

static void write_pair_value(tws_writer *writer, const tkw_type *relation, const void *value)
{
    if (!relation->size) return;
    tws_write_key(writer, "value");
    tws_write_value(writer, relation, value);
}

static void begin_pair(tws_writer *writer, size_t *written)
{
    if (!(*written)++) {
        tws_write_key(writer, "pairs");
        tws_open(writer, '[', TWS_LINE_EACH);
    }
    tws_begin_item(writer);
    tws_open(writer, '{', TWS_ONE_LINE);
}

static void write_pair(pair_dumper *dump, tkw_entity source, tkw_entity target)
{
    tws_writer *writer = dump->writer;
    begin_pair(writer, &dump->written);
    tws_write_key(writer, "source");
    tws_write_entity(writer, source);
    write_relation(writer, dump->relation);
    tws_write_key(writer, "target");
    tws_write_entity(writer, target);
    write_pair_value(writer, dump->relation,
                     tkw_peek_pair_value(writer->call->world, source, dump->relation, target));
    tws_close(writer, '}');
}

/* A pair can be written once it is the first that is left at both its ends. Writing it may free the
 * next pair to its target, so that pair's source is looked at again. */
static void write_in_order(pair_dumper *dump, uint32_t *stack)
{
    const tkw_entity *entities = dump->listing->entities;
    for (uint32_t start = 0; start < dump->listing->count; start++) {
        stack[0] = start;
        for (size_t depth = 1; depth;) {
            const uint32_t source = stack[--depth];
            for (uint32_t target; (target = first_left(&dump->targets, source)) != NOBODY &&
                                  first_left(&dump->sources, target) == source;) {
                write_pair(dump, entities[source], entities[target]);
                dump->targets.next[source]++;
                if (!dump->relation->symmetric || source != target) dump->sources.next[target]++;
                const uint32_t freed = first_left(&dump->sources, target);
                if (freed != NOBODY) stack[depth++] = dump->relation->symmetric ? target : freed;
            }
        }
    }
}

static void write_pairs_of(pair_dumper *dump, size_t count)
{
    const bool symmetric = dump->relation->symmetric;
    uint32_t *stack = take(dump, count + 1, sizeof *stack);
    if (!stack || !list_end(dump, symmetric ? 2 * count : count, true, &dump->targets)) return;
    dump->sources = dump->targets;
    if (symmetric || list_end(dump, count, false, &dump->sources)) write_in_order(dump, stack);
}

void tws_write_pairs(tws_writer *writer, const tws_listing *listing)
{
    tkw_world *world = writer->call->world;
    const tkw_entity any = {0, 0};
    pair_dumper dump = {writer, listing, .arena = {.allocator = tkw_world_allocator(world)}};
    for (size_t i = 0; i < listing->type_count && !writer->call->error.status; i++) {
        dump.relation = listing->types[i];
        if (!dump.relation->relation || tkw_type_is_local(world, dump.relation)) continue;
        const size_t count = tkw_pair_count_type(world, any, dump.relation, any);
        if (dump.written + count > TWS_MOST_PAIRS)
            tws_fail_call(writer->call, TKW_ERROR_LIMIT,
                          "%s: a scene can have %d pairs; use a save instead", writer->source,
                          TWS_MOST_PAIRS);
        else if (count)
            write_pairs_of(&dump, count);
        tw_arena_clear(&dump.arena);
    }
    if (dump.written) tws_close(writer, ']');
    tw_arena_release(&dump.arena);
}

/* A scene reads a first step "." as the instance, so a child of that name gets a backslash. */
static void write_end(pair_dumper *dump, const char *key, const char *path)
{
    char *text = take(dump, strlen(path) + 2, 1);
    if (!text) return;
    const bool is_dot = path[0] == '.' && (!path[1] || path[1] == '/');
    snprintf(text, strlen(path) + 2, "%s%s", is_dot ? "\\" : "", path);
    tws_write_key(dump->writer, key);
    tws_write_name(dump->writer, *text ? text : ".");
}

/* In a prefab's pair, a name is written as a path from the top. */
static void write_fixed_target(pair_dumper *dump, tkw_entity entity)
{
    const tkw_world *world = dump->writer->call->world;
    if (!tkw_name(world, entity)) {
        tws_write_key(dump->writer, "target");
        tws_write_entity(dump->writer, entity);
        return;
    }
    const size_t size = tkw_path_of(world, entity, NULL, 0) + 1;
    char *path = take(dump, size + 1, 1);
    if (!path) return;
    path[0] = '/';
    tkw_path_of(world, entity, path + 1, size);
    write_end(dump, "target", path);
}

void tws_write_prefab_pairs(tws_writer *writer, const char *prefab)
{
    tkw_world *world = writer->call->world;
    const size_t count = tkw_prefab_pairs(world, prefab, NULL, 0);
    if (!count) return;
    pair_dumper dump = {writer, .arena = {.allocator = tkw_world_allocator(world)}};
    tkw_pair_desc *pairs = take(&dump, count, sizeof *pairs);
    if (pairs) tkw_prefab_pairs(world, prefab, pairs, count);
    for (size_t i = 0; pairs && i < count; i++) {
        const tkw_pair_desc *pair = &pairs[i];
        if (tkw_type_is_local(world, pair->relation) ||
            (pair->entity.index && (!tkw_alive(world, pair->entity) || tkw_is_local(pair->entity))))
            continue;
        begin_pair(writer, &dump.written);
        if (pair->source && *pair->source) write_end(&dump, "source", pair->source);
        write_relation(writer, pair->relation);
        if (pair->entity.index)
            write_fixed_target(&dump, pair->entity);
        else
            write_end(&dump, "target", pair->target ? pair->target : "");
        write_pair_value(writer, pair->relation, pair->value);
        tws_close(writer, '}');
    }
    if (dump.written) tws_close(writer, ']');
    tw_arena_release(&dump.arena);
}
