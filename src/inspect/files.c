/* The page's files. Every request needs the token, so the page names its other files with that. */
#include "inspect/server.h"

static bool is_script(const char *path)
{
    return strstr(path, ".js") != NULL;
}

/* The members of an import map, which leads from each script's name to that with the token. */
static void write_imports(twi_text *reply, const char *token)
{
    const char *comma = "";
    for (const twi_file *file = twi_page_files; file->path; file++) {
        if (!is_script(file->path)) continue;
        char line[256];
        snprintf(line, sizeof line, "%s\"%s\": \"%s?token=%s\"", comma, file->path, file->path,
                 token);
        twi_append_string(reply, line);
        comma = ",\n";
    }
}

static void fill_in(twi_text *reply, const char *text, const char *token)
{
    for (const char *mark; (mark = strstr(text, "{{")); text = strstr(mark, "}}") + 2) {
        twi_append(reply, text, (size_t)(mark - text));
        if (strncmp(mark, "{{imports}}", strlen("{{imports}}")) == 0)
            write_imports(reply, token);
        else
            twi_append_string(reply, token);
    }
    twi_append_string(reply, text);
}

void twi_serve_file(twi_request *request, const char *token)
{
    const char *path = strcmp(request->path, "/") == 0 ? "/index.html" : request->path;
    const twi_file *file = twi_page_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    if (!file->path) twi_refuse(request, 404, "there is nothing at %.100s", path);
    if (strcmp(request->method, "GET") != 0) twi_refuse(request, 405, "the page takes only GET");
    if (request->status || !file->path) return;

    if (strstr(path, ".html")) {
        request->type = "text/html; charset=utf-8";
        fill_in(&request->reply, (const char *)file->text, token);
    } else {
        request->type =
            is_script(path) ? "text/javascript; charset=utf-8" : "text/css; charset=utf-8";
        twi_append_string(&request->reply, (const char *)file->text);
    }
}
