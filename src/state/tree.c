#include "state/tree.h"

static tw_fork *make_fork(tw_archive *archive)
{
    tw_fork *fork = tw_piece_make(archive, sizeof *fork);
    if (fork) memset((void *)fork->children, 0, sizeof fork->children);
    return fork;
}

void tw_tree_fetch(const tw_tree *tree, const uint32_t *indices, uint32_t count, size_t bytes)
{
    for (uint32_t levels = 1; levels <= tree->levels; levels++) {
        const tw_tree top = {tree->root, levels};
        const uint32_t shift = TW_FORK_BITS * (tree->levels - levels);
        for (uint32_t i = 0; i < count; i++)
            if (!i || indices[i] >> shift != indices[i - 1] >> shift)
                tw_prefetch_bytes(tw_tree_get(&top, indices[i] >> shift),
                                  shift ? sizeof(tw_fork) : bytes);
    }
}

void **tw_tree_slot(tw_archive *archive, tw_tree *tree, uint32_t index)
{
    for (; (uint64_t)index >> TW_FORK_BITS * tree->levels; tree->levels++) {
        if (!tree->root) continue;
        tw_fork *top = make_fork(archive);
        if (!top) return NULL;
        top->children[0] = tree->root;
        tree->root = top;
    }
    void **slot = &tree->root;
    for (uint32_t level = tree->levels; level--;) {
        tw_fork *fork =
            *slot ? tw_piece_to_write(archive, *slot, sizeof *fork) : make_fork(archive);
        if (!fork) return NULL;
        *slot = fork;
        slot = &fork->children[(index >> TW_FORK_BITS * level) % TW_FORK_WAYS];
    }
    return slot;
}

static void prune(tw_archive *archive, void **slot, uint32_t level, uint32_t index)
{
    static void *const none[TW_FORK_WAYS];
    if (!level--) return;
    tw_fork *fork = *slot;
    prune(archive, &fork->children[(index >> TW_FORK_BITS * level) % TW_FORK_WAYS], level, index);
    if (memcmp((const void *)fork->children, (const void *)none, sizeof none) != 0) return;
    tw_piece_retire(archive, fork);
    *slot = NULL;
}

void tw_tree_prune(tw_archive *archive, tw_tree *tree, uint32_t index)
{
    prune(archive, &tree->root, tree->levels, index);
}

void tw_tree_retire(tw_archive *archive, tw_tree *tree,
                    void (*retire)(tw_archive *archive, void *item))
{
    tw_fork *fork = tree->levels ? tree->root : NULL;
    for (int i = 0; fork && i < TW_FORK_WAYS; i++)
        tw_tree_retire(archive, &(tw_tree){fork->children[i], tree->levels - 1}, retire);
    if (tree->root) (fork ? tw_piece_retire : retire)(archive, tree->root);
    *tree = (tw_tree){0};
}

/* A tree with fewer levels than `level` stands where the first child would. */
static tw_tree child_of(tw_tree tree, uint32_t level, uint32_t way)
{
    if (tree.levels < level) return (tw_tree){way ? NULL : tree.root, tree.levels};
    return (tw_tree){tree.root ? ((tw_fork *)tree.root)->children[way] : NULL, level - 1};
}

static uint32_t find_difference(tw_tree a, tw_tree b, uint32_t level, uint64_t first, uint32_t from)
{
    if (a.root == b.root) return TW_NO_BIT;
    if (!level) return (uint32_t)first;
    const uint32_t shift = TW_FORK_BITS * (level - 1);
    for (uint64_t way = from > first ? (from - first) >> shift : 0; way < TW_FORK_WAYS; way++) {
        const tw_tree left = child_of(a, level, (uint32_t)way),
                      right = child_of(b, level, (uint32_t)way);
        if (left.root == right.root) continue;
        const uint32_t found =
            find_difference(left, right, level - 1, first + (way << shift), from);
        if (found != TW_NO_BIT) return found;
    }
    return TW_NO_BIT;
}

uint32_t tw_tree_next_difference(const tw_tree *a, const tw_tree *b, uint32_t from)
{
    const uint32_t levels = TW_MAX(a->levels, b->levels);
    return levels || !from ? find_difference(*a, *b, levels, 0, from) : TW_NO_BIT;
}
