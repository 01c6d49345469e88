/* From .tmx, .tsx and .tx files to the tree, through expat. */
#include <expat.h>

#include "tiled/node.h"

typedef struct xml_reader {
    twt_files *files;
    twt_document *document;
    XML_Parser parser;
    twt_node *open;
    int depth;
    tw_bytes text; /* since the last tag */
} xml_reader;

static const char *keep(const xml_reader *in, const char *text)
{
    return twt_keep_text(in->files, text, strlen(text));
}

/* A node for a failure at the line that has been reached. */
static twt_node here(const xml_reader *in)
{
    return (twt_node){.document = in->document, .place = XML_GetCurrentLineNumber(in->parser)};
}

static bool goes_on(const xml_reader *in)
{
    if (!twt_is_ok(in->files)) XML_StopParser(in->parser, XML_FALSE);
    return twt_is_ok(in->files);
}

static void XMLCALL begin_element(void *user, const XML_Char *tag, const XML_Char **attributes)
{
    xml_reader *in = user;
    if (++in->depth > TWT_MOST_NESTING)
        twt_fail(in->files, in->open, TKW_ERROR_LIMIT,
                 "it is nested over %d deep; use fewer groups", TWT_MOST_NESTING);
    in->open = twt_add_node(in->files, in->document, in->open, keep(in, tag));
    if (!goes_on(in)) return;
    in->open->place = here(in).place;
    for (; *attributes; attributes += 2)
        twt_add_attribute(in->files, in->open, keep(in, attributes[0]), keep(in, attributes[1]));
    in->text.count = 0;
}

static void XMLCALL end_element(void *user, const XML_Char *tag)
{
    (void)tag;
    xml_reader *in = user;
    if (!goes_on(in)) return;
    if (!in->open->first)
        in->open->text = twt_keep_text(in->files, (const char *)in->text.at, in->text.count);
    in->open = in->open->parent;
    in->depth--;
}

static void XMLCALL take_text(void *user, const XML_Char *text, int length)
{
    xml_reader *in = user;
    if (!goes_on(in) || !length) return;
    if (!TW_RESERVE(in->files->arena.allocator, in->text, in->text.count + (size_t)length)) {
        twt_fail_memory(in->files);
        return;
    }
    memcpy(in->text.at + in->text.count, text, (size_t)length);
    in->text.count += (uint32_t)length;
}

/* Declarations there could make a small file into a huge one. Tiled writes none. */
static void XMLCALL begin_doctype(void *user, const XML_Char *name, const XML_Char *system_id,
                                  const XML_Char *public_id, int has_declarations)
{
    (void)name, (void)system_id, (void)public_id;
    const xml_reader *in = user;
    const twt_node place = here(in);
    if (has_declarations)
        twt_fail(in->files, &place, TKW_ERROR_DATA,
                 "declarations in a DOCTYPE are not supported; save it again from Tiled");
    goes_on(in);
}

void twt_parse_xml(twt_files *files, twt_document *document, twj_span text)
{
    xml_reader in = {files, document, .parser = XML_ParserCreate(NULL)};
    if (!in.parser) {
        twt_fail_memory(files);
        return;
    }
    XML_SetUserData(in.parser, &in);
    XML_SetElementHandler(in.parser, begin_element, end_element);
    XML_SetCharacterDataHandler(in.parser, take_text);
    XML_SetStartDoctypeDeclHandler(in.parser, begin_doctype);
    if (XML_Parse(in.parser, text.at, (int)text.size, XML_TRUE) != XML_STATUS_OK) {
        const enum XML_Error cause = XML_GetErrorCode(in.parser);
        const twt_node place = here(&in);
        if (cause == XML_ERROR_NO_MEMORY) twt_fail_memory(files);
        twt_fail(files, &place, TKW_ERROR_DATA, "%s: %s; save it again from Tiled",
                 document->root ? "the XML is damaged or cut short" : "it is neither XML nor JSON",
                 XML_ErrorString(cause));
    }
    TW_RELEASE(files->arena.allocator, in.text);
    XML_ParserFree(in.parser);
}
