#include "world/split.h"

#include "world/page.h"

enum {
    /* A branch is *wide* if it and what is left each get this many rows, so that a full pass gains
     * hardly any batches by it. It is dissolved at a quarter of that. */
    WIDE_ROWS = 2 * TW_PAGE_ROWS,

    /* A narrow branch does add a batch to every full pass. A tree can afford one for each so many
     * rows, for the rare side of any tag. */
    ROWS_PER_NARROW = 4 * TW_PAGE_ROWS,

    /* It has some more for the tags that only a few of its homes mix, such as those for kinds of
     * entity. Tags that vary independently would double the homes each, and fail this test. */
    SPARE_NARROW = 32,
    MOST_MIXED = 3,

    /* A tag flickers where more than one row in so many gains or loses it between two reviews.
     * Moving the rest would not give a loop runs that are long enough to be worth it. */
    ROWS_PER_FLIP = 16,
};

/* Adds the rows for which having the tag is not as `wanted`. */
static void add_strays(const tw_page *page, const tw_store *tag, bool wanted, bool lasting_only,
                       uint64_t *rows)
{
    const tw_column *column = tw_column_at(tag, page->index);
    if (!column) {
        if (wanted) memcpy(rows, page->alive, sizeof page->alive);
        return;
    }
    if (lasting_only && ROWS_PER_FLIP * tw_count_set(column->flipped, TW_PAGE_WORDS) >
                            TW_MAX(page->count, TW_SMALLEST_PAGE))
        return;
    const uint64_t flip = wanted ? UINT64_MAX : 0, recent = lasting_only ? UINT64_MAX : 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        rows[word] |=
            page->alive[word] & (column->bits[word] ^ flip) & ~(column->flipped[word] & recent);
}

bool tw_find_strays(const tw_home *home, const tw_page *page, bool lasting_only,
                    uint64_t rows[TW_PAGE_WORDS])
{
    memset(rows, 0, sizeof page->alive);
    if (!tw_is_split(home)) return false;

    /* A row belongs if it fits each branch on the way down, and none that comes before. */
    for (const tw_home *taken = NULL; home; taken = home, home = home->parent) {
        for (const tw_home *branch = home->branches; branch != taken; branch = branch->next_branch)
            add_strays(page, branch->tag, branch->lacks, lasting_only, rows);
        if (taken) add_strays(page, taken->tag, !taken->lacks, lasting_only, rows);
    }
    return tw_next_set(rows, TW_PAGE_WORDS, 0) != TW_NO_BIT;
}

/* The rows of a page under review that are settled, and in the right branch. */
static void find_staying(const tw_page *page, uint64_t *rows)
{
    tw_find_strays(page->home, page, false, rows);
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        rows[word] = page->alive[word] & ~(rows[word] | page->changed[word] | page->waiting[word]);
}

static uint32_t count_staying(const tw_page *page)
{
    uint64_t rows[TW_PAGE_WORDS];
    find_staying(page, rows);
    return tw_count_set(rows, TW_PAGE_WORDS);
}

static bool needs_review(const tkw_world *world, const tw_page *page)
{
    return tw_test(world->needs_review.at, page->index);
}

/* NULL for a page that is in a shared or a dissolved home. */
static tw_home *own_home(const tw_page *page)
{
    return page->home && page->home->key ? page->home : NULL;
}

/* Returns the list of roots. */
static tw_home *count_rows(tkw_world *world)
{
    tw_home *roots = NULL;
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        const tw_page *page = world->pages.at[index];
        if (!own_home(page)) continue;
        tw_home *root = tw_root_of(page->home);
        if (root->tally.survey != world->surveys) {
            TW_FOR_TREE (home, root)
                home->tally = (tw_tally){.survey = world->surveys};
            root->tally.next_root = roots;
            roots = root;
        }
        page->home->tally.staying += needs_review(world, page) ? count_staying(page) : page->count;
        page->home->tally.rows += page->count;
        root->tally.tree_rows += page->count;
    }
    return roots;
}

/* A new branch is empty, while its rows are still on their way from its parent. */
static bool has_shrunk(const tw_home *home)
{
    if (!home->parent || home->branches) return false;
    const uint32_t coming = home->parent->tally.rows - home->parent->tally.staying;
    return home->tally.rows + coming < (home->wide ? WIDE_ROWS / 4 : TW_DISSOLVING_COUNT);
}

/* Joins what has shrunk, and counts the narrow branches that are left. */
static void prune(tkw_world *world, tw_home *root)
{
    for (tw_home *home = root->branches, *next; home; home = next) {
        next = tw_next_in_tree(home);
        if (!has_shrunk(home)) {
            root->tally.narrow += !home->wide;
            continue;
        }
        tw_home_dissolve(world, home);
        world->needs_survey = true;
    }
    if (!root->tree_pages) tw_home_free_if_empty(world, root);
}

static void count_tag_in(const tkw_world *world, const tw_page *page, const tw_column *column)
{
    tw_tally *own = &page->home->tally, *tree = &tw_root_of(page->home)->tally;
    if (tree->tree_tag != column->store) tree->tree_holders = tree->moving = tree->mixed = 0;
    tree->tree_tag = column->store;
    tree->tree_holders += column->count;
    if (!needs_review(world, page)) {
        own->holders += column->count;
        return;
    }
    uint64_t staying[TW_PAGE_WORDS];
    find_staying(page, staying);
    for (uint32_t word = 0; word < tw_words_for(page->end); word++) {
        own->holders += tw_popcount(staying[word] & column->bits[word] & ~column->flipped[word]);
        own->flips += tw_popcount(staying[word] & column->flipped[word]);
        tree->moving += tw_popcount(~staying[word] & column->bits[word]);
    }
}

/* Returns the homes that are large enough to split and have the tag, in order of their pages. */
static tw_home *count_tag(const tkw_world *world, const tw_store *tag)
{
    tw_home *homes = NULL, **end = &homes;
    for (uint32_t index = 0; index < tag->columns.count; index++) {
        const tw_column *column = tag->columns.at[index];
        tw_home *home = column ? own_home(world->pages.at[index]) : NULL;
        if (!home || home->tally.rows < 2 * TW_FOUNDING_COUNT) continue;
        if (home->tally.tag != tag) {
            home->tally.tag = tag;
            home->tally.holders = home->tally.flips = 0;
            home->tally.next_tagged = NULL;
            *end = home;
            end = &home->tally.next_tagged;
        }
        count_tag_in(world, world->pages.at[index], column);
    }
    return homes;
}

static uint32_t lackers(const tw_tally *tally)
{
    return tally->staying - TW_MIN(tally->staying, tally->holders + tally->flips);
}

/* How many rows a branch for the tag would get. Zero if they are too few, or the tag flickers. */
static uint32_t rare_side(const tw_tally *tally)
{
    const uint32_t rows = TW_MIN(tally->holders, lackers(tally));
    const bool lasts = tally->flips <= rows && tally->flips <= tally->staying / ROWS_PER_FLIP;
    return lasts && rows >= TW_FOUNDING_COUNT ? rows : 0;
}

static bool is_worth_splitting(const tw_tally *own, const tw_tally *tree)
{
    const uint32_t rows = rare_side(own), afforded = tree->tree_rows / ROWS_PER_NARROW;

    /* While many of its holders are on the move, it is too soon to tell where they will mix. */
    if (!rows || tree->moving > tree->tree_holders / 4) return false;
    return rows >= WIDE_ROWS || (rows <= own->staying / 4 && tree->narrow < afforded) ||
           (tree->mixed <= MOST_MIXED && tree->narrow < afforded + SPARE_NARROW);
}

static bool has_room_to_split(const tw_home *home)
{
    uint32_t branches = 0, depth = 0;
    for (const tw_home *branch = home->branches; branch; branch = branch->next_branch)
        branches++;
    for (; home->parent; home = home->parent)
        depth++;
    return branches < TW_MOST_BRANCHES && depth < TW_DEEPEST_BRANCH;
}

static bool add_branch(tkw_world *world, tw_home *home, tw_store *tag)
{
    tw_home *branch = tw_pool_take(&world->home_pool, &world->allocator);
    if (!branch) return false;
    const uint32_t rows = rare_side(&home->tally);
    *branch = (tw_home){.key = home->key,
                        .tag = tag,
                        .lacks = rows != home->tally.holders,
                        .wide = rows >= WIDE_ROWS};
    tw_home_add_branch(world, home, branch);
    tw_root_of(home)->tally.narrow += !branch->wide;
    home->tally.staying -= rows;
    home->tally.has_split = true;
    return true;
}

/* The rows that belong in the new branches go there at their pages' next review. */
static void review_split_homes(tkw_world *world, const tw_store *tag)
{
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        const tw_page *page = world->pages.at[index];
        const tw_home *home = own_home(page);
        uint64_t rows[TW_PAGE_WORDS];
        if (home && home->tally.has_split && home->tally.tag == tag && !needs_review(world, page) &&
            tw_find_strays(home, page, false, rows))
            tw_ask_for_review(world, index);
    }
}

static bool split_on(tkw_world *world, tw_store *tag)
{
    tw_home *homes = count_tag(world, tag);
    for (tw_home *home = homes; home; home = home->tally.next_tagged) {
        const uint32_t rows = rare_side(&home->tally);
        tw_root_of(home)->tally.mixed += rows && rows < WIDE_ROWS;
        home->tally.has_split = false;
    }
    bool room = true, any = false;
    for (tw_home *home = homes; home && room; home = home->tally.next_tagged) {
        if (!is_worth_splitting(&home->tally, &tw_root_of(home)->tally) || !has_room_to_split(home))
            continue;
        room = add_branch(world, home, tag);
        any = world->needs_survey = true;
    }
    if (any) review_split_homes(world, tag);
    return room;
}

/* Ranks the tags that could fill a home in world->ranked: the commonest first, and then by name. */
static uint32_t rank_tags(tkw_world *world)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->stores.count; i++) {
        tw_store *tag = world->stores.at[i];
        uint32_t holders = 0;
        TW_FOR_BITS (page, tag->pages.at, tw_can_split(tag) ? tag->pages.count : 0)
            holders += tag->columns.at[page]->count;
        if (holders >= TW_FOUNDING_COUNT)
            world->ranked.at[count++] =
                (tw_ranked){(uint64_t)~holders << 32 | tag->name_hash >> 32, tag};
    }
    tw_sort(world->ranked.at, count);
    return count;
}

bool tw_survey(tkw_world *world)
{
    world->needs_survey = false;
    const uint32_t tags = rank_tags(world);
    if (!tags && !world->branches) return true;
    world->surveys++;
    for (tw_home *root = count_rows(world), *next; root; root = next) {
        next = root->tally.next_root;
        prune(world, root);
    }
    for (uint32_t i = 0; i < tags; i++) {
        if (split_on(world, world->ranked.at[i].item)) continue;
        world->needs_survey = true;
        return false;
    }
    return true;
}
