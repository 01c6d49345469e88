#include "net/manifest.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <tickwork/tickwork.h>
#include <tickwork/tools.h>

#define SYSTEM "the system "
#define TYPE "the type "

typedef struct writer {
    const tkw_allocator *allocator;
    tw_bytes *out;
    bool failed;
} writer;

/* It leaves a zero after the text, which only `end_text` keeps. */
static TW_PRINTF(2, 3) void say(writer *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start is just above */
    const size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    to->failed = to->failed || !TW_RESERVE(to->allocator, *to->out, to->out->count + length + 1);
    if (to->failed) return;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start is just above */
    vsnprintf((char *)to->out->at + to->out->count, length + 1, format, arguments);
    va_end(arguments);
    to->out->count += (uint32_t)length;
}

static void end_text(writer *to)
{
    say(to, "%c", 0);
}

static void say_subject(writer *to, const char *kind, const char *name)
{
    say(to, "%s%s", kind, name);
    end_text(to);
}

static void say_layout(writer *to, const tkw_type *type);

static void say_field(writer *to, const tkw_field *field)
{
    static const char *const kinds[] = {"?",   "bool", "i8",     "u8",   "i16",
                                        "u16", "i32",  "u32",    "i64",  "u64",
                                        "f32", "f64",  "entity", "text", "struct"};
    static const char *const meanings[] = {
        "",      " time",   " angle", " enum", " link CLEAR", " link REMOVE", " link DESTROY",
        " node", " needed", " wanted"};
    say(to, "%s: %s%s", field->name, kinds[field->kind], meanings[field->meaning]);
    if (field->growable)
        say(to, "[]");
    else if (field->size != tkw_element_size(field))
        say(to, "[%zu]", field->size / tkw_element_size(field));
    if (field->kind != TKW_KIND_STRUCT && field->meaning != TKW_MEANS_ENUM) return;
    say(to, " {");
    say_layout(to, field->type);
    say(to, "}");
}

/* Offsets and skipped fields are left out, as they may differ between machines. */
static void say_layout(writer *to, const tkw_type *type)
{
    const char *comma = "";
    for (const tkw_field *field = type->fields; field && field->name; field++) {
        if (field->kind == TKW_KIND_SKIP) continue;
        say(to, "%s", comma);
        say_field(to, field);
        comma = ", ";
    }
    for (const tkw_constant *constant = type->constants; constant && constant->name; constant++) {
        say(to, "%s%s = %" PRId64, comma, constant->name, constant->value);
        comma = ", ";
    }
    if (!type->fields && !type->constants)
        say(to, type->size ? "%zu bytes" : "no value", type->size);
    if (type->version) say(to, ", version %" PRIu32, type->version);
    say(to, "%s%s%s%s%s%s%s", type->stable ? ", stable" : "", type->relation ? ", relation" : "",
        type->symmetric ? ", symmetric" : "", type->exclusive ? ", exclusive" : "",
        type->acyclic ? ", acyclic" : "", type->transitive ? ", transitive" : "",
        type->destroys_source ? ", destroys its source" : "");
}

bool twn_write_layout(const tkw_allocator *allocator, const tkw_type *type, tw_bytes *text)
{
    writer to = {allocator, text, false};
    say_layout(&to, type);
    return !to.failed;
}

static void say_types(writer *to, const char *heading, const tkw_types *types)
{
    for (size_t i = 0; i < TKW_MAX_TYPES && types->items[i]; i++)
        say(to, "%s %s", i ? "" : heading, types->items[i]->name);
}

static void say_system(writer *to, const tkw_system_info *info)
{
    say_subject(to, SYSTEM, info->name);
    say(to, "%s, phase %s, clock %s", info->kind, info->phase, info->clock);
    if (info->interval) say(to, ", interval %" PRId64, info->interval);
    if (info->passive) say(to, ", passive");
    say_types(to, ", all of", &info->query.all);
    say_types(to, ", any of", &info->query.any);
    say_types(to, ", none of", &info->query.none);
    say_types(to, ", writes", &info->writes);
    end_text(to);
}

static void say_all_systems(writer *to, tkw_world *world)
{
    TW_ARRAY(tkw_system) systems = {0};
    const size_t count = tkw_world_systems(world, NULL, 0);
    if (!TW_EXTEND(to->allocator, systems, count)) to->failed = true;
    tkw_world_systems(world, systems.at, systems.count);
    for (uint32_t i = 0; i < systems.count; i++) {
        const tkw_system_info info = tkw_system_get(world, systems.at[i]);
        if (!info.local) say_system(to, &info);
    }
    TW_RELEASE(to->allocator, systems);
}

static void say_all_types(writer *to, tkw_world *world)
{
    TW_ARRAY(const tkw_type *) types = {0};
    const size_t count = tkw_world_types(world, NULL, 0);
    if (!TW_EXTEND(to->allocator, types, count)) to->failed = true;
    tkw_world_types(world, types.at, types.count);
    for (uint32_t i = 0; i < types.count; i++) {
        say_subject(to, TYPE, types.at[i]->name);
        if (tkw_type_is_local(world, types.at[i]))
            say(to, "local");
        else
            say_layout(to, types.at[i]);
        end_text(to);
    }
    TW_RELEASE(to->allocator, types);
}

bool twn_write_manifest(tkw_world *world, const tkw_type *input, const char *version,
                        tw_bytes *manifest)
{
    writer to = {tkw_world_allocator(world), manifest, false};
    manifest->count = 0;
    say_subject(&to, "Tickwork's version", "");
    say(&to, "%d.%d.%d with hash %d", TKW_VERSION_MAJOR, TKW_VERSION_MINOR, TKW_VERSION_PATCH,
        TKW_HASH_VERSION);
    end_text(&to);
    say_subject(&to, "the game's version", "");
    say_subject(&to, "", version ? version : "");
    say_subject(&to, "the input", "");
    say_subject(&to, "", input->name);
    say_all_systems(&to, world);
    say_all_types(&to, world);
    return !to.failed;
}

/* A place in a manifest. At its end both texts are empty. */
typedef struct entry {
    const char *subject, *says, *end;
} entry;

static entry entry_at(const char *at, const char *end)
{
    const char *first = at < end ? memchr(at, 0, (size_t)(end - at)) : NULL;
    return first && memchr(first + 1, 0, (size_t)(end - first - 1)) ? (entry){at, first + 1, end}
                                                                    : (entry){"", "", NULL};
}

static entry first_of(const tw_bytes *manifest)
{
    const char *at = manifest->count ? (const char *)manifest->at : "";
    return entry_at(at, at + manifest->count);
}

static entry after(entry one)
{
    return one.end ? entry_at(one.says + strlen(one.says) + 1, one.end) : one;
}

static bool is_about(entry one, const char *kind)
{
    return strncmp(one.subject, kind, strlen(kind)) == 0;
}

static bool comes_from(entry one, const char *subject)
{
    while (one.end && strcmp(one.subject, subject) != 0)
        one = after(one);
    return one.end != NULL;
}

/* It shows the two from the item in which they first differ. */
static bool say_the_same(entry host, entry guest, char difference[TWN_TEXT_SIZE])
{
    size_t same = 0, item = 0;
    for (; host.says[same] && host.says[same] == guest.says[same]; same++)
        if (host.says[same] == ',' && same > 60) item = same;
    if (host.says[same] == guest.says[same]) return true;
    snprintf(difference, TWN_TEXT_SIZE,
             "%.140s differs: the host has \"%s%.200s\", and the guest has \"%s%.200s\"",
             host.subject, item ? "..." : "", host.says + item, item ? "..." : "",
             guest.says + item);
    return false;
}

static void explain_order(entry host, entry guest, char difference[TWN_TEXT_SIZE])
{
    if (is_about(host, SYSTEM) && !comes_from(guest, host.subject))
        snprintf(difference, TWN_TEXT_SIZE,
                 "the guest lacks %.200s; add it there, or make it .local", host.subject);
    else if (is_about(guest, SYSTEM) && !comes_from(host, guest.subject))
        snprintf(difference, TWN_TEXT_SIZE,
                 "the host lacks %.200s; add it there, or make it .local", guest.subject);
    else
        snprintf(difference, TWN_TEXT_SIZE,
                 "the order differs: the host has %.200s where the guest has %.200s", host.subject,
                 *guest.subject ? guest.subject : "nothing");
}

/* All that comes before the types must be alike. Those are in order of name, and only the ones that
 * both sides know count, as a type is registered when it is first used. */
bool twn_manifests_agree(const tw_bytes *hosts, const tw_bytes *guests,
                         char difference[TWN_TEXT_SIZE])
{
    entry host = first_of(hosts), guest = first_of(guests);
    for (; !is_about(host, TYPE) || !is_about(guest, TYPE);
         host = after(host), guest = after(guest)) {
        if (!host.end || strcmp(host.subject, guest.subject) != 0) {
            explain_order(host, guest, difference);
            return false;
        }
        if (!say_the_same(host, guest, difference)) return false;
    }
    while (host.end && guest.end) {
        const int order = strcmp(host.subject, guest.subject);
        if (!order && !say_the_same(host, guest, difference)) return false;
        if (order <= 0) host = after(host);
        if (order >= 0) guest = after(guest);
    }
    return true;
}
