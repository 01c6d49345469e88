/* Finding the frames of Aseprite's tags. Its exporter lists every tag of every source file, with
 * the numbers that the frames have in that file, whatever it put in the sheet. Only the frames'
 * names say where they came from. docs/assets.md has the rules. */
#include "2d/assets/sheet.h"
#include "base/hash.h"

enum { LONGEST_NAME = 256, MOST_GUESSES = 16, MOST_LAYERS = 64 };

/* Neighbouring frames whose names differ only in a rising number: one layer or tag of a source. */
typedef struct series {
    int first, count;
    int tag; /* that their names hold, or -1 */
} series;

/* The series that came from one source file, which are its layers. */
typedef struct source {
    int first, count;
    int64_t last; /* the highest number of a frame */
} source;

/* The sources that a tag can be from. */
typedef struct origin {
    int earliest, latest;
    bool placed;
} origin;

typedef struct placer {
    const tkw_allocator *allocator;
    tw2_image *image;
    const tw2_export *sheet;
    const tkw_frame_tag *tags;
    int frames, tag_count;
    TW_ARRAY(int64_t) numbers; /* of each frame, in its source */
    TW_ARRAY(series) series;
    TW_ARRAY(source) sources;
    TW_ARRAY(origin) origins; /* of each tag */
    tw_map tag_names;
    bool short_of_memory;
} placer;

static const tw2_frame_name *name_of(const placer *with, const series *frames)
{
    return &with->sheet->names[frames->first];
}

static int length_of(const tkw_frame_tag *tag)
{
    return tag->last - tag->first + 1;
}

static bool is_separator(char letter)
{
    return letter && strchr(" _-#/.:()[]", letter);
}

/* The first of a name wins, but frames win over a fault, and a tag over a frame's name. */
static void add_run(placer *with, const char *name, tw2_frame_run run)
{
    const tw2_frame_run *known = tw2_image_run(with->image, name);
    if (known && (run.fault || (known->is_tag && !known->fault))) return;
    run.is_tag = true;
    with->short_of_memory |= !tw2_image_add_run(with->allocator, with->image, name, run);
}

static tw2_frame_run run_of(const tkw_frame_tag *tag, int first, int count)
{
    return (tw2_frame_run){first, count, tag->direction, tag->passes,
                           .fault = count > 0 ? TW2_NO_FAULT : TW2_NOT_EXPORTED};
}

static void place(placer *with, int tag, tw2_frame_run run)
{
    with->origins.at[tag].placed |= !run.fault;
    add_run(with, with->tags[tag].name, run);
}

static void place_none(placer *with, int tag, tw2_tag_fault fault)
{
    place(with, tag, (tw2_frame_run){.fault = fault});
}

/* Adds it as "hero (Body)/walk", for a series "hero (Body) #walk 0.aseprite" and the like. */
static void place_in_full(placer *with, int tag, const series *frames, tw2_frame_run run)
{
    const tw2_frame_name *name = name_of(with, frames);
    const char *mark = strstr(name->text, " #");
    size_t title = TW_MIN(mark ? (size_t)(mark - name->text) : name->stem, LONGEST_NAME);
    while (title && strchr(" _-", name->text[title - 1]))
        title--;
    char full[2 * LONGEST_NAME];
    (void)snprintf(full, sizeof full, "%.*s/%s", (int)title, name->text, with->tags[tag].name);
    add_run(with, full, run);
}

/* The first frame of a series whose number is at least this. */
static int frame_from(const placer *with, const series *frames, int64_t number)
{
    int low = frames->first, high = low + frames->count;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (with->numbers.at[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Empty frames may have been left out. `shift` takes the tag's numbers to the series'. */
static tw2_frame_run run_in(const placer *with, const series *frames, int tag, int64_t shift)
{
    const tkw_frame_tag *of = &with->tags[tag];
    const int first = frame_from(with, frames, of->first + shift);
    return run_of(of, first, frame_from(with, frames, of->last + shift + 1) - first);
}

static void place_as_given(placer *with)
{
    for (int i = 0; i < with->tag_count; i++) {
        const tkw_frame_tag *tag = &with->tags[i];
        place(with, i, run_of(tag, tag->first, tag->last < with->frames ? length_of(tag) : 0));
    }
}

static int tag_named(const placer *with, const char *text, size_t length)
{
    const tw_slot *slot = tw_map_find(&with->tag_names, tw_hash_bytes(0, text, length) | 1);
    return slot ? (int)slot->pair[0] : -1;
}

/* In the usual form a tag follows " #". In another, it is the longest that is a whole word or
 * several at either end of the name. */
static int tag_in(const placer *with, const tw2_frame_name *name)
{
    const char *text = name->text, *mark = strstr(text, " #");
    if (mark && mark + 2 <= name->after && !strncmp(name->after, ".ase", 4)) {
        /* A tag of one frame gets no number, so a number may be the end of the tag's own name. */
        const int whole = tag_named(with, mark + 2, (size_t)(name->after - mark - 2));
        const size_t start = (size_t)(mark + 2 - text),
                     end = name->stem - (name->usual && name->number >= 0);
        const int cut = end > start ? tag_named(with, mark + 2, end - start) : -1;
        return whole >= 0 && (cut < 0 || length_of(&with->tags[whole]) == 1) ? whole : cut;
    }
    size_t end = name->stem;
    while (end && is_separator(text[end - 1]))
        end--;
    for (size_t length = TW_MIN(end, LONGEST_NAME); length && !name->usual; length--) {
        int tag = -1;
        if (length == end || is_separator(text[end - length - 1]))
            tag = tag_named(with, text + end - length, length);
        if (tag < 0 && is_separator(text[length])) tag = tag_named(with, text, length);
        if (tag >= 0) return tag;
    }
    return -1;
}

static bool find_series(placer *with)
{
    const tw2_frame_name *names = with->sheet->names;
    for (int i = 0; i < with->frames; i++) {
        const bool alike = i && tw2_same_series(&names[i - 1], &names[i]);
        const bool repeats = alike && names[i].number == names[i - 1].number;
        if (!alike || names[i].number < names[i - 1].number) {
            if (!TW_MAKE_ROOM(with->allocator, with->series)) return false;
            TW_PUSH(with->series, ((series){i, 0, tag_in(with, &names[i])}));
        }
        with->series.at[with->series.count - 1].count++;
        with->numbers.at[i] = repeats ? with->numbers.at[i - 1] + 1 : TW_MAX(names[i].number, 0);
    }

    /* A file of one frame is not numbered, so in "tree2.aseprite" the digit is the title's. */
    for (uint32_t i = 0; i < with->series.count; i++) {
        const series *frames = &with->series.at[i];
        if (frames->count == 1 && !strncmp(names[frames->first].after, ".ase", 4) &&
            !names[frames->first].usual)
            with->numbers.at[frames->first] = 0;
    }
    return true;
}

/* With --split-grid, each cell of a frame has that frame's name. */
static bool is_cut_into_cells(const placer *with)
{
    const tw2_frame_name *names = with->sheet->names;
    for (int i = 1; i < with->frames; i++)
        if (names[i].usual && names[i].number >= 0 && !strcmp(names[i].text, names[i - 1].text))
            return true;
    return false;
}

/* Aseprite sorts a file's tags by where they begin, and then the longest first. Two with the same
 * frames are far more often of two files than of one. */
static bool begins_a_file(const placer *with, int tag)
{
    if (!tag) return false;
    const tkw_frame_tag *own = &with->tags[tag], *before = own - 1;
    return own->first < before->first || (own->first == before->first && own->last >= before->last);
}

/* Whether the tags' numbers make sense as the sheet's own. */
static bool could_count_the_sheet(const placer *with)
{
    for (int i = 0; i < with->tag_count; i++)
        if (with->tags[i].last >= with->frames || begins_a_file(with, i)) return false;
    return true;
}

/* Whether the frames that have their usual names are numbered as in the sheet. Then it is one file,
 * in which someone has renamed the others. */
static bool has_renamed_frames(const placer *with)
{
    bool any = false;
    for (int i = 0; i < with->frames; i++) {
        const tw2_frame_name *name = &with->sheet->names[i];
        if (!strncmp(name->after, ".ase", 4) && name->number != i) return false;
        any |= name->usual;
    }
    return any && with->series.count > 1;
}

/* Tags within the one that was exported are in the sheet too. */
static void place_inner_tags(placer *with, const series *frames)
{
    const tkw_frame_tag *outer = &with->tags[frames->tag];
    if (frames->count != length_of(outer)) return;
    for (int i = 0; i < with->tag_count; i++) {
        const tkw_frame_tag *tag = &with->tags[i];
        if (tag->first >= outer->first && tag->last <= outer->last)
            place(with, i, run_of(tag, tag->first - outer->first, length_of(tag)));
    }
}

/* False if no frame's name holds a tag's. */
static bool place_by_names(placer *with)
{
    bool any = false, whole = true;
    for (uint32_t i = 0; i < with->series.count; i++) {
        series *frames = &with->series.at[i];
        if (frames->tag < 0) continue;
        const tkw_frame_tag *tag = &with->tags[frames->tag];
        const bool usual = name_of(with, frames)->usual;
        if (!usual && with->series.count == 1 && frames->count > length_of(tag)) return false;
        any = true;
        whole &=
            !usual && frames->first >= tag->first && frames->first + frames->count <= tag->last + 1;
    }
    if (!any) return false;

    /* In a whole export, an inner tag interrupts the names of the tag around it. */
    if (whole && could_count_the_sheet(with)) return place_as_given(with), true;
    for (uint32_t i = 0; i < with->series.count; i++) {
        const series *frames = &with->series.at[i];
        if (frames->tag < 0) continue;
        const tw2_frame_run run = run_of(&with->tags[frames->tag], frames->first, frames->count);
        place(with, frames->tag, run);
        place_in_full(with, frames->tag, frames, run);
    }
    if (with->series.count == 1) place_inner_tags(with, with->series.at);
    return true;
}

/* With a format of the artist's own, one file's names can differ in more than their numbers. */
static bool has_one_count(const placer *with)
{
    for (int i = 1; i < with->frames && with->series.count > 1; i++)
        if (with->sheet->names[i].usual || with->numbers.at[i] <= with->numbers.at[i - 1])
            return false;
    return true;
}

/* A range of frames is numbered from zero, wherever it began. It probably began later if the sheet
 * is just as long as a later tag, and no tag ends where the sheet does. */
static bool seems_a_later_range(const placer *with)
{
    bool fits_later = false;
    for (int i = 0; i < with->tag_count; i++) {
        const tkw_frame_tag *tag = &with->tags[i];
        if (tag->last == with->frames - 1) return false;
        fits_later |= tag->first > 0 && length_of(tag) == with->frames;
    }
    return fits_later;
}

static void place_in_one_file(placer *with)
{
    const series all = {0, with->frames, -1};
    const int64_t first = with->numbers.at[0], last = with->numbers.at[with->frames - 1];
    const bool unbroken = last - first + 1 == with->frames;
    int highest = 0;
    for (int i = 0; i < with->tag_count; i++)
        highest = TW_MAX(highest, with->tags[i].last);

    /* The artist's own format may count from any number, and usually from zero or one. */
    int64_t shift = 0;
    if (!with->sheet->names[0].usual && (unbroken ? highest < with->frames : first == 1) &&
        highest != last)
        shift = first;
    const bool moved = unbroken && !first && seems_a_later_range(with);
    for (int i = 0; i < with->tag_count; i++) {
        if (moved)
            place_none(with, i, TW2_RENUMBERED);
        else if (!unbroken || with->tags[i].last + shift <= last)
            place(with, i, run_in(with, &all, i, shift));
    }
}

/* The length of a name without its layer's. */
static size_t title_of(const tw2_frame_name *name)
{
    const char *layer = name->usual ? strstr(name->text, " (") : NULL;
    return layer ? (size_t)(layer - name->text) : name->stem;
}

static bool find_sources(placer *with)
{
    for (int i = 0; i < (int)with->series.count; i++) {
        const series *frames = &with->series.at[i];
        const tw2_frame_name *name = name_of(with, frames), *before = i ? name - 1 : NULL;
        if (!before || title_of(name) != title_of(before) ||
            strncmp(name->text, before->text, title_of(name)) != 0) {
            if (!TW_MAKE_ROOM(with->allocator, with->sources)) return false;
            TW_PUSH(with->sources, ((source){i, 0, 0}));
        }
        source *file = &with->sources.at[with->sources.count - 1];
        file->count++;
        file->last = TW_MAX(file->last, with->numbers.at[frames->first + frames->count - 1]);
    }
    return true;
}

/* Tags are listed in the order of their files. So each is given the first file that it can be
 * from, and then from the back the last. False if there is no such order. */
static bool find_origins(placer *with, bool must_fit)
{
    const int files = (int)with->sources.count;
    for (int way = 1; way >= -1; way -= 2) {
        int file = way > 0 ? 0 : files - 1;
        for (int done = 0; done < with->tag_count; done++) {
            const int tag = way > 0 ? done : with->tag_count - 1 - done;
            if (done && files > 1 && begins_a_file(with, way > 0 ? tag : tag + 1)) file += way;
            while (must_fit && file >= 0 && file < files &&
                   with->sources.at[file].last < with->tags[tag].last)
                file += way;
            if (file < 0 || file >= files) return false;
            *(way > 0 ? &with->origins.at[tag].earliest : &with->origins.at[tag].latest) = file;
        }
    }
    return true;
}

/* A tag that is surely of this file plays its first layer that has the frames. */
static void place_in_file(placer *with, int tag, const source *file, bool sure)
{
    for (int i = 0; i < TW_MIN(file->count, MOST_LAYERS); i++) {
        const series *frames = &with->series.at[file->first + i];
        const tw2_frame_run run = run_in(with, frames, tag, 0);
        if (sure) place(with, tag, run);
        if (!run.fault) place_in_full(with, tag, frames, run);
    }
}

static void place_in_files(placer *with)
{
    const int files = (int)with->sources.count;
    bool ordered = find_origins(with, true);
    const bool layered = with->sheet->names[0].usual && files < (int)with->series.count;
    if (!ordered && !layered && could_count_the_sheet(with)) {
        place_as_given(with); /* a script wrote it, in Aseprite's name */
        return;
    }
    ordered = (ordered || find_origins(with, false)) && !with->sheet->sorted;
    for (int tag = 0; tag < with->tag_count; tag++) {
        const origin from = ordered ? with->origins.at[tag] : (origin){.latest = files - 1};
        for (int i = from.earliest; i <= TW_MIN(from.latest, from.earliest + MOST_GUESSES); i++)
            place_in_file(with, tag, &with->sources.at[i], from.earliest == from.latest);
        if (from.earliest < from.latest) {
            with->origins.at[tag].placed = true;
            place_none(with, tag, TW2_OF_ANY_FILE);
        }
    }
}

static bool place_all(placer *with)
{
    if (!with->sheet->by_aseprite) return place_as_given(with), true;
    if (!TW_EXTEND(with->allocator, with->numbers, (size_t)with->frames) ||
        !tw_map_reserve(&with->tag_names, with->allocator, (uint32_t)with->tag_count))
        return false;
    for (int i = with->tag_count; i--;) {
        const char *name = with->tags[i].name;
        tw_map_put(&with->tag_names, tw_hash_bytes(0, name, strlen(name)) | 1)->pair[0] =
            (uint32_t)i;
    }
    if (!find_series(with) || !find_sources(with)) return false;
    if (is_cut_into_cells(with)) {
        for (int i = 0; i < with->tag_count; i++)
            place_none(with, i, TW2_RENUMBERED);
    } else if (has_renamed_frames(with)) {
        place_as_given(with);
    } else if (!place_by_names(with)) {
        (has_one_count(with) ? place_in_one_file : place_in_files)(with);
    }
    return true;
}

int tw2_place_tags(const tkw_allocator *allocator, tw2_image *image, const tw2_export *sheet)
{
    placer with = {allocator,
                   image,
                   sheet,
                   sheet->tags,
                   (int)image->frames.count,
                   .tag_count = sheet->tag_count};
    const bool done =
        TW_EXTEND(allocator, with.origins, (size_t)with.tag_count) && place_all(&with);
    int placed = 0;
    for (int i = 0; done && i < with.tag_count; i++) {
        placed += with.origins.at[i].placed;
        place_none(&with, i, TW2_NOT_EXPORTED); /* unless it has more to say already */
    }
    TW_RELEASE(allocator, with.numbers);
    TW_RELEASE(allocator, with.series);
    TW_RELEASE(allocator, with.sources);
    TW_RELEASE(allocator, with.origins);
    tw_map_release(&with.tag_names, allocator);
    return done && !with.short_of_memory ? placed : -1;
}
