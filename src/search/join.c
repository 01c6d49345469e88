/* Finding all of a search's solutions, a block of bindings at a time.
 *
 * Each term of the plan becomes a step or two. A step either drops rows from a block, or binds more
 * variables and so fills a block of its own, which it passes on whenever that is full. Rows keep
 * their order, so the solutions come as they would from backtracking. A term that has no loop of
 * its own is given to the solver row by row. */
#include "search/block.h"
#include "world/filter.h"

typedef enum step_kind {
    TEST,       /* the term's variables are bound already */
    SCAN,       /* binds the first end to each entity that matches, or is the source of an edge */
    FOLLOW,     /* binds one end of an edge from the other */
    SOLVE,      /* binds the term's variables by backtracking */
    SOLVE_LATE, /* the same for the term and all after it */
    TAKE
} step_kind;

typedef struct step {
    step_kind kind;
    uint8_t term;
    tw_block out; /* for one that binds */
} step;

typedef struct join {
    tw_solver *solver;
    tw_solutions *keeps; /* where the solutions go, or NULL */
    size_t count;
    tw_variables given;
    uint32_t *picks; /* a block's worth, which no step needs once it has passed its rows on */
    uint32_t step_count;
    step steps[TW_MOST_TERMS + TKW_MAX_VARIABLES + 1];
} join;

/* A step at work on one block. */
typedef struct turn {
    join *work;
    step *step;
    const tw_block *in;
} turn;

static void run_steps(join *work, step *from, tw_block *block);

static const tw_term *term_of(const turn *now)
{
    return &now->work->solver->search->terms.at[now->step->term];
}

static void keep_picks(const join *work, tw_block *block, uint32_t count)
{
    if (count < block->count) tw_copy_rows(block, block, work->picks, count);
}

/* Later steps may bind more of the block's columns, so they get a copy of its description. */
static void pass_on(const turn *now)
{
    tw_block block = now->step->out;
    now->step->out.count = 0;
    run_steps(now->work, now->step + 1, &block);
}

/* Whether an edge may lead to an entity that no variable may be bound to. */
static bool may_lead_astray(const tw_solver *solver, const tw_edges *edges)
{
    return (solver->world->disabled->columns.count && !solver->search->disabled_too) ||
           (!solver->local_too && (!edges->pairs || edges->pairs->table->local));
}

/* Passes on rows that have only their new variable so far. The picks say which row each grew from.
 */
static void complete_rows(const turn *now, uint8_t variable)
{
    const join *work = now->work;
    tw_block *out = &now->step->out;
    tw_copy_rows(out, now->in, work->picks, out->count);
    if (now->step->kind == FOLLOW && may_lead_astray(work->solver, &term_of(now)->edges))
        keep_picks(work, out, tw_pick_bindable(work->solver, out, variable, work->picks));
    pass_on(now);
}

/* Adds rows that all grow from one. */
static void claim_rows(const turn *now, uint32_t origin, uint32_t count)
{
    uint32_t *picks = now->work->picks + now->step->out.count;
    for (uint32_t i = 0; i < count; i++)
        picks[i] = origin;
    now->step->out.count += count;
}

static void scan_page(const turn *now, const tw_filter *filter, const tw_page *page,
                      uint32_t origin)
{
    const uint8_t variable = term_of(now)->ends[0];
    tw_block *out = &now->step->out;
    uint64_t rows[TW_PAGE_WORDS];
    tw_match_page(filter, page, rows);
    for (size_t word = 0; word < TW_PAGE_WORDS; word++) {
        if (!rows[word]) continue;
        if (out->count + 64 > TW_BLOCK_ROWS) complete_rows(now, variable);
        uint32_t *entities = tw_column_of(out, variable) + out->count, count = 0;
        if (rows[word] == UINT64_MAX)
            memcpy(entities, page->entities + word * 64, (count = 64) * sizeof *entities);
        else
            for (uint64_t left = rows[word]; left; left &= left - 1)
                entities[count++] = page->entities[word * 64 + tw_lowest(left)];
        claim_rows(now, origin, count);
    }
}

static TW_NOINLINE void scan(const turn *now)
{
    const tw_solver *solver = now->work->solver;
    const tw_term *term = term_of(now);
    tw_store *marker = term->kind == TW_JOINED ? tw_end_marker(&term->edges, TW_SOURCE) : NULL;
    if (term->kind == TW_JOINED && !marker) return;
    tw_filter filter =
        marker ? tw_holders_of(marker, true) : solver->search->filters.at[term->filter];
    filter = tw_filter_to_scan(solver, &filter);
    for (uint32_t row = 0; row < now->in->count; row++)
        TW_FOR_PAGES (page, solver->world, &filter)
            scan_page(now, &filter, page, row);
    complete_rows(now, term->ends[0]);
}

/* Each list's length says which rows it will fill, so several can be followed at once. */
static TW_NOINLINE void follow_pairs(const turn *now, uint32_t end)
{
    enum { MOST_STRETCHES = 32 };
    const tw_term *term = term_of(now);
    const tw_pair_table *table = term->edges.pairs->table;
    const uint32_t *entities = tw_column_of(now->in, term->ends[end]);
    const tw_block *out = &now->step->out;
    uint32_t *column = tw_column_of(out, term->ends[!end]), waiting = 0;
    tw_stretch stretches[MOST_STRETCHES];
    for (uint32_t row = 0; row < now->in->count; row++)
        for (tw_pair_list list = tw_list_at(table, entities[row], end); list.count;) {
            const uint32_t length = TW_MIN(list.count, TW_BLOCK_ROWS - out->count);
            stretches[waiting++] = (tw_stretch){list.first, out->count, out->count + length};
            claim_rows(now, row, length);
            list.count -= length;
            if (waiting < MOST_STRETCHES && out->count < TW_BLOCK_ROWS) continue;
            list.first = tw_walk_stretches(table, stretches, waiting, column);
            waiting = 0;
            if (out->count == TW_BLOCK_ROWS) complete_rows(now, term->ends[!end]);
        }
    (void)tw_walk_stretches(table, stretches, waiting, column);
    complete_rows(now, term->ends[!end]);
}

static void follow_links(const turn *now, uint32_t end)
{
    const tw_term *term = term_of(now);
    const uint32_t *entities = tw_column_of(now->in, term->ends[end]);
    const tw_block *out = &now->step->out;
    for (uint32_t row = 0; row < now->in->count; row++) {
        tw_neighbours walk =
            tw_neighbours_of(now->work->solver->world, &term->edges, entities[row], end);
        for (uint32_t neighbour; (neighbour = tw_next_neighbour(&walk));) {
            tw_column_of(out, term->ends[!end])[out->count] = neighbour;
            claim_rows(now, row, 1);
            if (out->count == TW_BLOCK_ROWS) complete_rows(now, term->ends[!end]);
        }
    }
    complete_rows(now, term->ends[!end]);
}

/* Where no row has several edges, the block only gains a column. Otherwise this passes new blocks
 * on, and leaves that one empty. */
static void follow(const turn *now, tw_block *block)
{
    const join *work = now->work;
    const tw_term *term = term_of(now);
    const uint32_t end =
        block->bound & tw_variable_bit(term->ends[TW_SOURCE]) ? TW_SOURCE : TW_TARGET;
    const uint8_t other = term->ends[!end];
    const tw_pairs *pairs = term->edges.pairs;
    const tw_degrees degrees =
        pairs ? tw_find_partners(pairs->table, end, tw_column_of(block, term->ends[end]),
                                 block->count, tw_column_of(block, other))
              : TW_SOME_MORE;
    if (degrees == TW_SOME_MORE) {
        (pairs ? follow_pairs : follow_links)(now, end);
        block->count = 0;
        return;
    }
    block->bound |= tw_variable_bit(other);
    if (degrees != TW_ALL_ONE || may_lead_astray(work->solver, &term->edges))
        keep_picks(work, block, tw_pick_bindable(work->solver, block, other, work->picks));
}

/* The later steps use the solver too, so its bindings are put back after them. */
static TW_NOINLINE void pass_on_while_solving(const turn *now)
{
    tw_solver *solver = now->work->solver;
    const tw_variables bound = solver->bound, absent = solver->absent;
    uint32_t values[TKW_MAX_VARIABLES];
    memcpy(values, solver->values, sizeof values);
    pass_on(now);
    memcpy(solver->values, values, sizeof values);
    solver->bound = bound;
    solver->absent = absent;
}

static bool receive_row(void *data)
{
    const turn *now = data;
    const tw_solver *solver = now->work->solver;
    tw_block *out = &now->step->out;
    for (tw_variables left = out->bound; left; left &= left - 1) {
        const uint32_t variable = tw_lowest(left);
        tw_column_of(out, variable)[out->count] =
            solver->bound >> variable & 1 ? solver->values[variable] : 0;
    }
    if (++out->count == TW_BLOCK_ROWS) pass_on_while_solving(now);
    return solver->failed;
}

static void solve_rows(turn *now)
{
    tw_solver *solver = now->work->solver;
    const tw_receiver receiver = {receive_row, now};
    for (uint32_t row = 0; row < now->in->count && !solver->failed; row++) {
        tw_load_row(solver, now->in, row);
        tw_solve_term(solver, now->step->term, now->step->kind == SOLVE_LATE, &receiver);
    }
    pass_on(now);
}

static void take_solutions(join *work, const tw_block *block)
{
    tw_solutions *keeps = work->keeps;
    const tkw_search *search = work->solver->search;
    const size_t width = search->variable_count;
    work->count += block->count;
    if (!keeps) return;
    work->solver->failed =
        !TW_RESERVE(&search->allocator, keeps->rows, keeps->rows.count + width * block->count);
    if (work->solver->failed) return;
    for (uint32_t variable = 0; variable < width; variable++) {
        const uint32_t *entities = tw_column_of(block, variable);
        tkw_entity *handles = keeps->rows.at + keeps->rows.count + variable;
        for (uint32_t row = 0; row < block->count; row++) {
            const uint32_t entity = block->bound >> variable & 1 ? entities[row] : 0;
            handles[row * width] = entity ? tw_handle(search->world, entity) : (tkw_entity){0, 0};
        }
    }
    keeps->rows.count += (uint32_t)width * block->count;
}

static void run_steps(join *work, step *from, tw_block *block)
{
    tw_solver *solver = work->solver;
    for (turn now = {work, from, block}; block->count && !solver->failed; now.step++) {
        switch (now.step->kind) {
        case TEST:
            keep_picks(work, block,
                       tw_pick_holding(solver, now.step->term, block, work->given, work->picks));
            break;
        case FOLLOW: follow(&now, block); break;
        case SCAN: scan(&now); return;
        case SOLVE:
        case SOLVE_LATE: solve_rows(&now); return;
        case TAKE: take_solutions(work, block); return;
        }
    }
}

static void add_step(join *work, step_kind kind, uint8_t term, tw_variables bound_after)
{
    work->steps[work->step_count++] = (step){kind, term, {.bound = bound_after}};
}

static void add_steps_for(join *work, uint8_t index, tw_variables bound)
{
    const tw_term *term = &work->solver->search->terms.at[index];
    if (tw_is_one_edge(term) && !(term->binds & bound)) {
        bound |= tw_variable_bit(term->ends[TW_SOURCE]);
        add_step(work, SCAN, index, bound);
    }
    step_kind kind = tw_is_one_edge(term) ? FOLLOW : SOLVE;
    if (term->kind == TW_MATCHES) kind = SCAN;
    add_step(work, term->binds & ~bound ? kind : TEST, index, bound | term->binds);
}

static void list_steps(join *work)
{
    const tw_solver *solver = work->solver;
    const tw_term *terms = solver->search->terms.at;
    tw_variables bound = work->given;
    uint8_t late = solver->first[0];
    work->step_count = 0;
    TW_FOR_EARLY_TERMS (index, solver) {
        add_steps_for(work, index, bound);
        bound |= terms[index].binds;
        late = solver->next[index];
    }
    if (late != TW_NO_TERM) add_step(work, SOLVE_LATE, late, bound | terms[0].binds);
    add_step(work, TAKE, TW_NO_TERM, 0);
}

static bool has_own_block(const step *own)
{
    return own->kind != TEST && own->kind != TAKE;
}

/* Cuts the picks, the first block and the steps' blocks from `cells`. False if memory runs out. */
static bool share_out_cells(join *work, tw_cells *cells, const tkw_allocator *allocator,
                            tw_block *first)
{
    const size_t each = (size_t)work->solver->search->variable_count * TW_BLOCK_ROWS;
    size_t needed = TW_BLOCK_ROWS + each;
    for (uint32_t i = 0; i < work->step_count; i++)
        needed += has_own_block(&work->steps[i]) ? each : 0;
    if (!TW_RESERVE(allocator, *cells, needed)) return false;
    work->picks = cells->at;
    uint32_t *last = first->cells = cells->at + TW_BLOCK_ROWS;
    for (uint32_t i = 0; i < work->step_count; i++)
        if (has_own_block(&work->steps[i])) work->steps[i].out.cells = last += each;
    return true;
}

size_t tw_solve(tw_solver *solver, tw_solutions *keeps)
{
    const tkw_allocator *allocator =
        keeps ? &solver->search->allocator : &solver->world->stage_allocator;
    join work;
    work.solver = solver;
    work.keeps = keeps;
    work.count = 0;
    work.given = solver->bound;
    list_steps(&work);

    tw_cells own = {0};
    tw_block first = {.count = 1, .bound = work.given};
    if (solver->failed || !share_out_cells(&work, keeps ? &keeps->cells : &own, allocator, &first))
        return solver->failed = true, 0;
    for (tw_variables left = work.given; left; left &= left - 1)
        *tw_column_of(&first, tw_lowest(left)) = solver->values[tw_lowest(left)];
    run_steps(&work, work.steps, &first);
    TW_RELEASE(allocator, own);
    return work.count;
}
