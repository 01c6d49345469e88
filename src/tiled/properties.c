/* Custom properties. As text, each is a line of "name=value", in which a backslash takes the next
 * character as it is. */
#include "base/hash.h"
#include "tiled/level.h"

typedef struct gatherer {
    twt_files *files;
    twt_property *first, **end;
    tw_map names;
} gatherer;

/* False if an earlier property has the name. */
static bool take_name(gatherer *work, const char *name)
{
    const uint64_t key = tw_hash_name(name);
    if (tw_map_find(&work->names, key)) return false;
    if (!tw_map_reserve(&work->names, work->files->arena.allocator, 1))
        return twt_fail_memory(work->files);
    tw_map_put(&work->names, key);
    return true;
}

static const char *value_of(twt_files *files, const twt_node *node)
{
    const char *type = twt_text(node, "type"), *value = twt_text(node, "value");
    if (!value) value = node->text[strspn(node->text, " \t\r\n")] ? node->text : "";
    if (*value) return twt_is(type, "file") ? twt_resolve(files, node, value) : value;
    if (twt_is(type, "bool")) return "false";
    return twt_is(type, "int") || twt_is(type, "float") || twt_is(type, "object") ? "0" : "";
}

static void add(gatherer *work, const twt_node *node, const char *name)
{
    const twt_property property = {name, value_of(work->files, node), node, NULL};
    if ((*work->end = twt_keep(work->files, &property, sizeof property)))
        work->end = &(*work->end)->next;
}

static void add_list(gatherer *work, const twt_node *list, const char *prefix);

static void add_value(gatherer *work, const twt_node *node, const char *name)
{
    if (!take_name(work, name)) return;
    const twt_node *members = twt_child(node, "properties");
    if (!twt_child(members, "property")) add(work, node, name);
    add_list(work, members, name);
    size_t index = 0;
    TWT_FOR_CHILDREN (item, node, "item")
        add_value(work, item, twt_format(work->files, "%s[%zu]", name, index++));
}

static void add_list(gatherer *work, const twt_node *list, const char *prefix)
{
    TWT_FOR_CHILDREN (node, list, "property") {
        const char *name = twt_text(node, "name");
        if (!twt_is_ok(work->files)) return;
        if (name)
            add_value(work, node, prefix ? twt_format(work->files, "%s.%s", prefix, name) : name);
    }
}

const twt_property *twt_gather(twt_files *files, const twt_node *const *lists, size_t count)
{
    gatherer work = {.files = files};
    work.end = &work.first;
    for (size_t i = 0; i < count; i++)
        add_list(&work, lists[i], NULL);
    tw_map_release(&work.names, files->arena.allocator);
    return work.first;
}

const twt_property *twt_properties_of(twt_files *files, const twt_node *node)
{
    const twt_node *list = twt_child(node, "properties");
    return twt_gather(files, &list, 1);
}

static char *put_escaped(char *to, const char *text, char end)
{
    for (; *text; text++) {
        if (*text == '\\' || *text == '\n' || *text == end) *to++ = '\\';
        *to++ = *text;
    }
    *to++ = end;
    return to;
}

const char *twt_properties_text(twt_files *files, const twt_property *properties)
{
    size_t room = 1;
    for (const twt_property *at = properties; at; at = at->next)
        room += 2 * (strlen(at->name) + strlen(at->value) + 1);
    char *text = properties ? twt_take(files, room, 1) : NULL, *end = text;
    if (!text) return "";
    for (const twt_property *at = properties; at; at = at->next)
        end = put_escaped(put_escaped(end, at->name, '='), at->value, '\n');
    *end = 0;
    return text;
}

/* The next character of a name or a value, or zero at its end, which it does not pass. */
static char take_escaped(const char **at, char end)
{
    if (!**at || **at == end) return 0;
    if (**at == '\\' && (*at)[1]) ++*at;
    return *(*at)++;
}

bool tkw_tiled_property(const char *properties, const char *name, char *value, size_t size)
{
    if (size) *value = 0;
    for (const char *at = properties; at && *at && name; at += *at != 0) {
        const char *rest = name;
        for (char c; (c = take_escaped(&at, '='));)
            rest = rest && *rest == c ? rest + 1 : NULL;
        const bool found = rest && !*rest;
        size_t length = 0;
        at += *at != 0;
        for (char c; (c = take_escaped(&at, '\n'));)
            if (found && length + 1 < size) value[length++] = c;
        if (found && size) value[length] = 0;
        if (found) return true;
    }
    return false;
}

void twt_adjust_setting(twt_setting *setting, const twt_property *properties)
{
    for (const twt_property *at = properties; at; at = at->next) {
        bool flag;
        double number = 0;
        const bool is_flag = twt_parse_flag(at->value, &flag);
        const bool is_number = twt_parse_number(twt_span(at->value), &number) && number >= -1e9 &&
                               number <= UINT32_MAX;
        if (is_flag && twt_is(at->name, "solid"))
            setting->solid = flag ? TKW_TILES_FULL : TKW_TILES_OPEN;
        if (is_flag && twt_is(at->name, "one_way")) setting->one_way = flag;
        if (is_number && number >= 0 && twt_is(at->name, "layers"))
            setting->layers = (uint32_t)number;
        if (is_number && twt_is(at->name, "z")) {
            setting->look.z = (float)number;
            setting->has_z = true;
        }
    }
}
