#define _XOPEN_SOURCE 700
#include "2d/stage.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/hash.h"

enum { MOST_PIXELS = 512 * 512 };

tkw_error failure;

static uint32_t pixels[MOST_PIXELS];
static int picture_width, picture_height;
static char folder[512];

bool is_near(double actual, double expected, double margin)
{
    if (fabs(actual - expected) <= margin) return true;
    print_error("%.9g is not within %g of %.9g\n", actual, margin, expected);
    return false;
}

bool failure_says(const char *const *words)
{
    for (; *words; words++) {
        if (strstr(failure.message, *words)) continue;
        print_error("\"%s\" is not in: %s\n", *words, failure.message);
        return false;
    }
    return true;
}

void add_2d(void)
{
    assert_ok(tkw_2d_add(world, NULL));
    assert_ok(tkw_assets_folder(world, DATA));
}

tkw_entity spawn_at(float x, float y)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set(world, entity, tkw_transform2d, tkw_at(x, y)));
    return entity;
}

tkw_entity spawn_look(float x, float y, tkw_render_target2d look)
{
    const tkw_entity entity = spawn_at(x, y);
    assert_ok(tkw_set(world, entity, tkw_render_target2d, look));
    return entity;
}

size_t draw_view(tkw_render_desc desc)
{
    const tkw_draw_list *list = tkw_render(world, &desc);
    tkw_canvas *canvas = tkw_canvas_new(world, 1, 1);
    assert_ok(tkw_canvas_draw(canvas, list));
    picture_width = canvas->width;
    picture_height = canvas->height;
    assert_in_range(picture_width * picture_height, 1, MOST_PIXELS);
    memcpy(pixels, canvas->pixels, (size_t)picture_width * (size_t)picture_height * sizeof *pixels);
    tkw_canvas_free(canvas);
    return list->quad_count;
}

uint32_t pixel(int x, int y)
{
    assert_true(x >= 0 && x < picture_width && y >= 0 && y < picture_height);
    assert_int_equal(pixels[y * picture_width + x] >> 24, 255);
    return pixels[y * picture_width + x] & 0xffffff;
}

uint64_t picture_hash(void)
{
    return tw_hash_bytes(0, pixels,
                         (size_t)picture_width * (size_t)picture_height * sizeof *pixels);
}

double lit_area(void)
{
    double sum = 0;
    for (int i = 0; i < picture_width * picture_height; i++)
        sum += pixels[i] >> 16 & 255;
    return sum / 255;
}

tkw_rect lit_bounds(void)
{
    int left = picture_width, top = picture_height, right = 0, bottom = 0;
    for (int i = 0; i < picture_width * picture_height; i++) {
        if (!(pixels[i] & 0x808080)) continue;
        left = TW_MIN(left, i % picture_width);
        top = TW_MIN(top, i / picture_width);
        right = TW_MAX(right, i % picture_width + 1);
        bottom = TW_MAX(bottom, i / picture_width + 1);
    }
    return right ? (tkw_rect){left, top, right - left, bottom - top} : (tkw_rect){0};
}

bool is_lit(tkw_rect bounds)
{
    const tkw_rect lit = lit_bounds();
    if (memcmp(&lit, &bounds, sizeof lit) == 0) return true;
    print_error("%d x %d at (%d, %d) is lit\n", lit.width, lit.height, lit.x, lit.y);
    return false;
}

int colour_distance(uint32_t a, uint32_t b)
{
    int most = 0;
    for (int shift = 0; shift < 24; shift += 8)
        most = TW_MAX(most, abs((int)(a >> shift & 255) - (int)(b >> shift & 255)));
    return most;
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch(const char *name)
{
    static char paths[4][1024];
    static size_t next;
    if (!*folder) {
        const char *root = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/tickwork-test-XXXXXX", root ? root : "/tmp");
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    char *path = paths[next++ % LENGTH(paths)];
    snprintf(path, sizeof paths[0], "%s/%s", folder, name);
    return path;
}

const char *write_scratch(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

size_t read_whole_file(const char *path, void *bytes, size_t most)
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, most, file);
    assert_int_equal(fclose(file), 0);
    assert_true(size < most);
    return size;
}

float any(tkw_rng *rng, float least, float most)
{
    return least + (most - least) * tkw_random_float(rng);
}
