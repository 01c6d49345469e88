/* A tile layer's data, in each of its encodings. */
#define ZLIB_CONST
#include <sodium.h>
#include <zlib.h>
#include <zstd.h>

#include "tiled/level.h"

enum { FURTHEST_CELL = 1000000 };

static const char spaces[] = " \t\r\n";

typedef enum encoding { ELEMENTS, CSV, BASE64 } encoding;
typedef enum compression { NONE, ZLIB, GZIP, ZSTD } compression;

/* The cells of a layer or of one chunk. Each way of reading them returns how many it found, or any
 * larger number than .count if there are too many. */
typedef struct block {
    twt_files *files;
    const twt_node *node;
    tkw_tile *tiles;
    size_t count;
} block;

static size_t read_elements(const block *in)
{
    size_t count = 0;
    TWT_FOR_CHILDREN (tile, in->node, "tile")
        if (count++ < in->count)
            in->tiles[count - 1] = (tkw_tile)twt_whole(in->files, tile, "gid", 0, UINT32_MAX);
    return count;
}

static size_t read_csv(const block *in)
{
    size_t count = 0;
    for (const char *at = in->node->text + strspn(in->node->text, spaces); *at; count++) {
        const char *start = at;
        uint64_t tile = 0;
        for (; *at >= '0' && *at <= '9' && tile <= UINT32_MAX; at++)
            tile = 10 * tile + (uint64_t)(*at - '0');
        if (at > start && *at == '.') at += 1 + strspn(at + 1, "0"); /* as scripts write 3.0 */
        const char *end = at + (*at == ',' ? 0 : strspn(at, spaces));
        if (at == start || tile > UINT32_MAX || (*end && *end != ','))
            return twt_fail(in->files, in->node, TKW_ERROR_DATA,
                            "after %zu cells the layer has \"%.12s\"; give tiles' numbers, with "
                            "commas between them",
                            count, start);
        if (count < in->count) in->tiles[count] = (tkw_tile)tile;
        for (at = end + (*end == ','); *at && (unsigned char)*at <= ' ';)
            at++;
    }
    return count;
}

/* These two return a size in bytes, or SIZE_MAX for data that is damaged or does not fit. */
static size_t inflate_bytes(const block *in, const unsigned char *bytes, size_t size)
{
    enum { ZLIB_OR_GZIP = 32 + MAX_WBITS };
    z_stream stream = {.next_in = bytes,
                       .avail_in = (uInt)size,
                       .next_out = (Bytef *)in->tiles,
                       .avail_out = (uInt)(in->count * sizeof *in->tiles)};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK) return twt_fail_memory(in->files);
    const size_t made = inflate(&stream, Z_FINISH) == Z_STREAM_END ? stream.total_out : SIZE_MAX;
    inflateEnd(&stream);
    return made;
}

static size_t unpack(const block *in, compression how, const unsigned char *bytes, size_t size)
{
    const size_t room = in->count * sizeof *in->tiles;
    if (how == ZLIB || how == GZIP) return inflate_bytes(in, bytes, size);
    if (how == NONE) {
        memcpy(in->tiles, bytes, TW_MIN(size, room));
        return size;
    }
    const size_t made = ZSTD_decompress(in->tiles, room, bytes, size);
    return ZSTD_isError(made) ? SIZE_MAX : made;
}

/* A tile is four bytes, little-endian, as on every machine that the library runs on. */
static size_t read_base64(const block *in, compression how)
{
    const size_t length = strlen(in->node->text);
    unsigned char *bytes = twt_take(in->files, length, 1);
    size_t size;
    if (!bytes || sodium_base642bin(bytes, length, in->node->text, length, spaces, &size, NULL,
                                    sodium_base64_VARIANT_ORIGINAL))
        return twt_fail(in->files, in->node, TKW_ERROR_DATA,
                        "the layer's data is not base64; save it again from Tiled");
    size = unpack(in, how, bytes, size);
    if (size % sizeof *in->tiles == 0) return size / sizeof *in->tiles;
    return twt_fail(
        in->files, in->node, TKW_ERROR_DATA,
        "the layer's data is damaged, or is not for %zu cells; save it again from Tiled",
        in->count);
}

static void read_tiles(const block *in, const twt_node *data)
{
    static const char *const encodings[] = {"xml", "csv", "base64", NULL};
    static const char *const compressions[] = {"none", "zlib", "gzip", "zstd", NULL};
    twt_files *files = in->files;
    encoding form = (encoding)twt_choice(files, data, "encoding", encodings);
    if (form == ELEMENTS && in->node->document->json.at) form = CSV;
    const size_t found =
        form == BASE64
            ? read_base64(in, (compression)twt_choice(files, data, "compression", compressions))
            : (form == CSV ? read_csv : read_elements)(in);
    if (found != in->count)
        twt_fail(files, in->node, TKW_ERROR_DATA,
                 "the layer has %zu cells, but its width and height make %zu; save it again from "
                 "Tiled",
                 found, in->count);
    for (size_t i = 0; twt_is_ok(files) && i < in->count; i++)
        in->tiles[i] &= ~TWT_HEXAGON_TURN;
}

static int cell_of(twt_files *files, const twt_node *node, const char *name)
{
    return (int)twt_whole(files, node, name, -FURTHEST_CELL, FURTHEST_CELL);
}

/* `sized` is the layer or a chunk, and `holder` has its tiles, unless it is NULL. */
static void add_block(twt_level *level, const twt_node *sized, const twt_node *holder,
                      const twt_node *data)
{
    twt_files *files = &level->files;
    tkw_cells_desc cells = {.layer = level->cell_layers};
    cells.area.x = cell_of(files, sized, "x") + cell_of(files, sized, "startx");
    cells.area.y = cell_of(files, sized, "y") + cell_of(files, sized, "starty");
    cells.area.width = (int)twt_whole(files, sized, "width", 0, FURTHEST_CELL);
    cells.area.height = (int)twt_whole(files, sized, "height", 0, FURTHEST_CELL);
    const uint64_t count = (uint64_t)cells.area.width * (uint64_t)cells.area.height;
    if (count > TKW_MAX_MAP_CELLS - level->cell_count)
        twt_fail(files, sized, TKW_ERROR_LIMIT,
                 "the layers have over %d cells in all; split the map", TKW_MAX_MAP_CELLS);
    tkw_tile *tiles = holder ? twt_take(files, (size_t)count, sizeof *tiles) : NULL;
    if (!twt_is_ok(files)) return;
    level->cell_count += (size_t)count;
    if (tiles) read_tiles(&(block){files, holder, tiles, (size_t)count}, data);
    cells.tiles = tiles;
    (void)TWT_PUSH(files, level->cells, cells);
}

void twt_read_cells(twt_level *level, const twt_node *layer)
{
    twt_files *files = &level->files;
    const twt_node *data = twt_child(layer, "data");
    const bool has_tiles =
        data && (twt_child(data, "tile") || data->text[strspn(data->text, spaces)]);
    if (level->cell_layers == TKW_MAX_MAP_LAYERS)
        twt_fail(files, layer, TKW_ERROR_LIMIT, "the map has over %d tile layers; merge some",
                 TKW_MAX_MAP_LAYERS);
    if (has_tiles || (!level->infinite && !twt_child(data, "chunk")))
        add_block(level, layer, has_tiles ? data : NULL, data);
    else /* the layer must be there even if it has no chunks */
        (void)TWT_PUSH(files, level->cells, (tkw_cells_desc){.layer = level->cell_layers});
    TWT_FOR_CHILDREN (chunk, data, "chunk")
        if (twt_is_ok(files)) add_block(level, chunk, chunk, data);
    level->cell_layers++;
}
