/* The outlines of the prefabs that the world has before a load. */
#include "scene/loader.h"

static const tws_outline *outline_at(tws_loader *loader, const char *name, int level);

static bool copy_pairs(tws_reader *reader, tws_outline *outline)
{
    const size_t count = tkw_prefab_pairs(reader->world, outline->name, NULL, 0);
    tkw_pair_desc *descs = tws_keep(reader, count, sizeof *descs);
    if (!descs || !(outline->pairs = tws_keep(reader, count, sizeof *outline->pairs))) return false;
    outline->all_pairs = outline->pair_count =
        tkw_prefab_pairs(reader->world, outline->name, descs, count);
    for (size_t i = 0; i < count; i++)
        outline->pairs[i] = (tws_prefab_pair){descs[i], TWS_NONE};
    return true;
}

static bool copy_children(tws_loader *loader, tws_outline *outline, int level)
{
    tws_reader *reader = &loader->reader;
    const size_t count = tkw_prefab_children(reader->world, outline->name, NULL, 0);
    const char **names = tws_keep(reader, count, sizeof *names);
    if (!names || !(outline->children = tws_keep(reader, count, sizeof *outline->children)))
        return false;
    outline->child_count = tkw_prefab_children(reader->world, outline->name, names, count);
    for (size_t i = 0; i < count; i++) {
        const tws_outline *child = outline_at(loader, names[i], level + 1);
        if (!(outline->children[i] = child)) return false;
        outline->all_pairs = TW_MIN(outline->all_pairs + child->all_pairs, UINT32_MAX);
        outline->has_hook |= child->has_hook;
    }
    return true;
}

/* A child is known only by its name, which a later prefab may have taken. So names can lead in a
 * circle. One that comes round again gets an outline that promises nothing. */
static const tws_outline *outline_at(tws_loader *loader, const char *name, int level)
{
    tws_reader *reader = &loader->reader;
    const tws_outline *known = tws_table_get(loader->world_outlines, name);
    if (known) return known;
    tws_outline *unknown = tws_keep(reader, 2, sizeof *unknown);
    if (!unknown) return NULL;
    *unknown = (tws_outline){.name = name, .role = name, .has_hook = true};
    if (level > TKW_MAX_PREFAB_LEVELS) return unknown;

    tws_outline *outline = unknown + 1;
    outline->name = name;
    outline->role = tkw_prefab_role(reader->world, name);
    if (!outline->role) return unknown;
    const size_t count =
        tkw_prefab_peek(reader->world, name, loader->inherited, TKW_MAX_PREFAB_COMPONENTS);
    for (size_t i = 0; i < count; i++)
        outline->has_hook |= loader->inherited[i].type->init != NULL;
    return tws_table_put(reader, loader->world_outlines, name, unknown) &&
                   copy_pairs(reader, outline) && copy_children(loader, outline, level) &&
                   tws_table_put(reader, loader->world_outlines, name, outline)
               ? outline
               : NULL;
}

const tws_outline *tws_world_outline(tws_loader *loader, const char *name)
{
    return outline_at(loader, name, 1);
}
