/* Whether two outputs would go to one file, however their paths are spelt. */
#define _XOPEN_SOURCE 700
#include <stdlib.h>
#include <string.h>

#include "command.h"

#ifdef _WIN32

bool is_same_output(const char *a, const char *b)
{
    char full_a[LONGEST_PATH], full_b[LONGEST_PATH];
    return strcmp(a, b) == 0 ||
           (_fullpath(full_a, a, sizeof full_a) && _fullpath(full_b, b, sizeof full_b) &&
            _stricmp(full_a, full_b) == 0);
}

#else

#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* A file that exists, with an empty name; or else its folder, and the name that it will have. */
typedef struct identity {
    struct stat facts;
    char name[LONGEST_PATH];
} identity;

/* Follows symbolic links, although the last may lead to nothing. */
static void follow_links(char path[LONGEST_PATH])
{
    for (int links = 0; links < MOST_LINKS; links++) {
        char target[LONGEST_PATH];
        const ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0) return;
        const char *slash = *target == '/' ? NULL : strrchr(path, '/');
        const size_t folder = slash ? (size_t)(slash - path) + 1 : 0;
        if (folder + (size_t)length >= LONGEST_PATH) return;
        memcpy(path + folder, target, (size_t)length);
        path[folder + (size_t)length] = 0;
    }
}

static bool identify_new(const char *given, identity *found)
{
    char path[LONGEST_PATH], folder[LONGEST_PATH];
    snprintf(path, sizeof path, "%s", given);
    follow_links(path);
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    snprintf(found->name, sizeof found->name, "%s", name);
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    return stat(folder, &found->facts) == 0;
}

/* False for a device or a pipe, where one output cannot overwrite another. */
static bool identify(const char *path, identity *found)
{
    found->name[0] = 0;
    if (strcmp(path, "-") == 0)
        return fstat(STDOUT_FILENO, &found->facts) == 0 && S_ISREG(found->facts.st_mode);
    if (stat(path, &found->facts) == 0) return S_ISREG(found->facts.st_mode);
    return identify_new(path, found);
}

bool is_same_output(const char *a, const char *b)
{
    identity x, y;
    return strcmp(a, b) == 0 ||
           (identify(a, &x) && identify(b, &y) && x.facts.st_dev == y.facts.st_dev &&
            x.facts.st_ino == y.facts.st_ino && strcmp(x.name, y.name) == 0);
}

#endif
