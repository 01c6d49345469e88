/* From .tmj, .tsj and .tj files to the tree. A scalar becomes an attribute, and an object a child.
 * The tables here have the places where the JSON format departs from the XML one. */
#include "tiled/node.h"
#include "json/parse.h"
#include "json/place.h"
#include "json/unicode.h"

typedef struct json_reader {
    twt_files *files;
    twt_document *document;
} json_reader;

typedef struct renaming {
    const char *from, *to;
} renaming;

/* Arrays whose items are children. */
static const renaming lists[] = {
    {"layers", "layer"}, {"tilesets", "tileset"}, {"objects", "object"}, {"tiles", "tile"},
    {"chunks", "chunk"}, {"animation", "frame"},  {NULL, NULL}};

/* Keys that belong to a child: to an <image>, or to a layer's <data>. */
static const renaming image_keys[] = {{"image", "source"},
                                      {"imagewidth", "width"},
                                      {"imageheight", "height"},
                                      {"transparentcolor", "trans"},
                                      {NULL, NULL}};
static const renaming data_keys[] = {
    {"encoding", "encoding"}, {"compression", "compression"}, {NULL, NULL}};

static const char *look_up(const renaming *table, const char *key)
{
    while (table->from && !twt_is(key, table->from))
        table++;
    return table->to;
}

static twt_node *add_child(const json_reader *in, twt_node *parent, const char *tag)
{
    return parent ? twt_add_node(in->files, in->document, parent, tag) : NULL;
}

static twt_node *need_child(const json_reader *in, twt_node *parent, const char *tag)
{
    twt_node *child = twt_child(parent, tag);
    return child ? child : add_child(in, parent, tag);
}

static const char *keep_key(const json_reader *in, const twj_place *place)
{
    return twt_keep_text(in->files, place->key, strlen(place->key));
}

static const char *scalar(const json_reader *in, const twj_place *place)
{
    if (json_is_boolean(place->json)) return json_is_true(place->json) ? "true" : "false";
    const twj_span text = twj_scalar_text(in->document->json, place);
    return twt_keep_text(in->files, text.at, text.size);
}

static bool is_container(const twj_place *place)
{
    return json_is_object(place->json) || json_is_array(place->json);
}

static void add_properties(const json_reader *in, twt_node *owner, const twj_place *list);

/* A class's value is an object of its members, and a list's is an array of items. */
static void add_property(const json_reader *in, twt_node *list, const char *tag,
                         const twj_place *item)
{
    twt_node *property = add_child(in, list, tag);
    const twj_place name = twj_member(item, "name"), type = twj_member(item, "type");
    const twj_place value = item->key ? *item : twj_member(item, "value");
    twt_add_attribute(in->files, property, "name",
                      item->key ? keep_key(in, item) : scalar(in, &name));
    if (json_is_array(value.json))
        twt_add_attribute(in->files, property, "type", "list");
    else if (!item->key)
        twt_add_attribute(in->files, property, "type", scalar(in, &type));
    if (json_is_object(value.json)) add_properties(in, property, &value);
    for (twj_place part = {.outer = &value}; json_is_array(value.json) && twj_next(&part);)
        add_property(in, property, "item", &part);
    if (!is_container(&value)) twt_add_attribute(in->files, property, "value", scalar(in, &value));
}

/* They are an array of objects, or before Tiled 1.2 one object of names and values. */
static void add_properties(const json_reader *in, twt_node *owner, const twj_place *list)
{
    twt_node *properties = add_child(in, owner, "properties");
    for (twj_place item = {.outer = list}; properties && twj_next(&item);)
        add_property(in, properties, "property", &item);
}

/* What an array of tiles or of points is in XML: numbers with commas or spaces between them. */
static const char *join_numbers(const json_reader *in, const twj_place *array, bool are_points)
{
    size_t length = 0;
    char *text = NULL;
    for (int pass = 0; pass < 2; pass++) {
        if (pass && !(text = twt_take(in->files, length + 1, 1))) return "";
        length = 0;
        for (twj_place item = {.outer = array}; twj_next(&item);) {
            for (int axis = 0; axis <= are_points; axis++) {
                const twj_place number = are_points ? twj_member(&item, axis ? "y" : "x") : item;
                const twj_span digits = twj_scalar_text(in->document->json, &number);
                if (text && digits.size) memcpy(text + length, digits.at, digits.size);
                length += digits.size + 1;
                if (text) text[length - 1] = axis ? ' ' : ',';
            }
        }
    }
    text[length ? length - 1 : 0] = 0;
    return text;
}

static void add_members(const json_reader *in, twt_node *node, const twj_place *object);

static void add_list(const json_reader *in, twt_node *node, const twj_place *list, const char *tag)
{
    if (twt_is(tag, "chunk")) node = need_child(in, node, "data");
    if (twt_is(tag, "frame")) node = need_child(in, node, "animation");
    for (twj_place item = {.outer = list}; twt_is_ok(in->files) && twj_next(&item);) {
        const twj_place type = twj_member(&item, "type");
        const char *kind = twt_is(tag, "layer") ? scalar(in, &type) : "tilelayer";
        twt_node *child = add_child(in, node, twt_is(kind, "tilelayer") ? tag : kind);
        if (child && twt_is(tag, "layer") && !twt_is_layer(child))
            twt_fail(in->files, child, TKW_ERROR_DATA,
                     "a layer of the type \"%.40s\" is not supported", kind);
        if (item.key) twt_add_attribute(in->files, child, "id", keep_key(in, &item));
        if (twt_is(list->key, "tileproperties"))
            add_properties(in, child, &item);
        else
            add_members(in, child, &item);
    }
}

static void add_data(const json_reader *in, twt_node *node, const twj_place *member)
{
    twt_node *data = twt_is(node->tag, "chunk") ? node : need_child(in, node, "data");
    if (data)
        data->text = is_container(member) ? join_numbers(in, member, false) : scalar(in, member);
}

static void add_scalar(const json_reader *in, twt_node *node, const twj_place *member)
{
    const char *key = member->key, *value = scalar(in, member);
    const char *of_image = look_up(image_keys, key), *of_data = look_up(data_keys, key);
    if (of_image || of_data)
        twt_add_attribute(in->files, need_child(in, node, of_image ? "image" : "data"),
                          of_image ? of_image : of_data, value);
    else if (twt_is(key, "text"))
        node->text = value;
    else if (json_is_true(member->json) &&
             (twt_is(key, "ellipse") || twt_is(key, "point") || twt_is(key, "capsule")))
        add_child(in, node, keep_key(in, member));
    else
        twt_add_attribute(in->files, node, keep_key(in, member), value);
}

static void add_member(const json_reader *in, twt_node *node, const twj_place *member)
{
    const char *key = member->key;
    const char *tag = twt_is(key, "tileproperties") ? "tile" : look_up(lists, key);
    if (twt_is(key, "data"))
        add_data(in, node, member);
    else if (!is_container(member))
        add_scalar(in, node, member);
    else if (tag)
        add_list(in, node, member, tag);
    else if (twt_is(key, "properties"))
        add_properties(in, node, member);
    else if (twt_is(key, "polygon") || twt_is(key, "polyline"))
        twt_add_attribute(in->files, add_child(in, node, keep_key(in, member)), "points",
                          join_numbers(in, member, true));
    else if (json_is_object(member->json))
        add_members(in, add_child(in, node, keep_key(in, member)), member);
}

static void add_members(const json_reader *in, twt_node *node, const twj_place *object)
{
    if (!node || !json_is_object(object->json)) return;
    for (twj_place member = {.outer = object}; twj_next(&member);) {
        if (!json_is_integer(member.json)) continue;
        node->place = (size_t)json_integer_value(member.json);
        break;
    }
    for (twj_place member = {.outer = object}; twt_is_ok(in->files) && twj_next(&member);)
        if (twj_is_given(&member)) add_member(in, node, &member);
}

/* Files from before Tiled 1.0 do not say what they are. */
static const char *root_tag(const json_reader *in, const twj_place *root)
{
    const twj_place type = twj_member(root, "type");
    if (json_is_string(type.json)) return scalar(in, &type);
    if (twj_member(root, "layers").json) return "map";
    return twj_member(root, "tilewidth").json ? "tileset" : "JSON object";
}

void twt_parse_json(twt_files *files, twt_document *document, twj_span text)
{
    const json_reader in = {files, document};
    document->json = (twj_span){twt_keep_text(files, text.at, text.size), text.size};
    if (!twt_is_ok(files)) return;
    twj_fault fault;
    const twj_place root = {.json = twj_parse(document->json, files->arena.allocator, &fault)};
    if (root.json)
        add_members(&in, twt_add_node(files, document, NULL, root_tag(&in, &root)), &root);
    else if (fault.status == TKW_ERROR_MEMORY)
        twt_fail_memory(files);
    else
        twt_fail(files, &(twt_node){.document = document, .place = fault.offset}, fault.status,
                 "%s", fault.cause);
    json_decref(root.json);
}
