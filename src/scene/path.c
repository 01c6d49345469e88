/* The files that a scene names. */
#include <string.h>
#include <tickwork/scene.h>

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

static bool is_absolute(const char *name)
{
    return is_slash(name[0]) || (name[0] && name[1] == ':' && is_slash(name[2]));
}

/* With its last slash. This path is the system's, and only Windows has two kinds of slash. */
static size_t folder_length(const char *path)
{
    size_t length = strlen(path);
#ifdef _WIN32
    while (length && !is_slash(path[length - 1]))
#else
    while (length && path[length - 1] != '/')
#endif
        length--;
    return length;
}

size_t tkw_scene_resolve(const char *scene_path, const char *name, char *path, size_t size)
{
    if (!name) name = "";
    const size_t folder = scene_path && !is_absolute(name) ? folder_length(scene_path) : 0;
    const size_t length = folder + strlen(name);
    if (!size) return length;
    size_t at = 0;
    for (; at < folder && at < size - 1; at++)
        path[at] = scene_path[at];
    for (; *name && at < size - 1; at++, name++)
        path[at] = (char)(is_slash(*name) ? '/' : *name);
    path[at] = 0;
    return length;
}
