/* Putting things in the test's world, and looking at pictures of it. */
#ifndef TESTS_2D_STAGE_H
#define TESTS_2D_STAGE_H

#include <math.h>
#include <string.h>
#include <tickwork/2d.h>

#include "support/fixture.h"

#define DATA TESTS_DIR "/2d/data"
#define QUARTER_TURN ((float)(TKW_PI / 2))

enum { SIDE = 64 }; /* of a picture, unless a test gives another size */

enum { BLACK = 0, RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff, YELLOW = 0xffff00 };
enum { WHITE = 0xffffff };

extern tkw_error failure;

#define assert_near(actual, expected, margin) \
    assert_true(is_near((double)(actual), (double)(expected), margin))
bool is_near(double actual, double expected, double margin);

/* The call gives `failure` this status, and a message with these words. */
#define assert_fails(call, wanted, ...)                \
    do {                                               \
        assert_status(call, wanted);                   \
        assert_status(failure.status, wanted);         \
        assert_true(failure_says(WORDS(__VA_ARGS__))); \
    } while (0)
bool failure_says(const char *const *words);

/* Adds all of the 2D systems, with assets in DATA. */
void add_2d(void);

tkw_entity spawn_at(float x, float y);
tkw_entity spawn_look(float x, float y, tkw_render_target2d look);
#define look_of(entity) value_of(entity, tkw_render_target2d)
#define pose_of(entity) value_of(entity, tkw_transform2d)

/* Draws the world on the CPU, for the calls below. Returns how many quads that took. */
#define draw(...) draw_view((tkw_render_desc){.width = SIDE, .height = SIDE, __VA_ARGS__})
#define draw_plainly() draw(.lag = 0)
size_t draw_view(tkw_render_desc desc);

uint32_t pixel(int x, int y); /* 0xRRGGBB */
uint64_t picture_hash(void);
double lit_area(void);     /* the sum of the pixels' red, in whole pixels */
tkw_rect lit_bounds(void); /* of the pixels that are more than half lit in any channel */

#define assert_pixel(x, y, rgb) assert_int_equal(pixel(x, y), rgb)
#define assert_pixel_near(x, y, rgb) assert_in_range(colour_distance(pixel(x, y), rgb), 0, 2)
#define assert_lit(x, y, width, height) assert_true(is_lit((tkw_rect){x, y, width, height}))
int colour_distance(uint32_t a, uint32_t b); /* the largest in any channel */
bool is_lit(tkw_rect bounds);

/* A path in a folder that is removed when the program ends. It holds for three more calls. */
const char *scratch(const char *name);
const char *write_scratch(const char *name, const void *bytes, size_t size);
size_t read_whole_file(const char *path, void *bytes, size_t most);

/* A seeded number from `least` to `most`. */
float any(tkw_rng *rng, float least, float most);

#endif
