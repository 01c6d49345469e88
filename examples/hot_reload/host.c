/* Hot reload. The host owns the world, and all of the game is in a shared library: game.c, which is
 * built twice here to stand for an edit. A real host would watch for a new build, and give each a
 * file name of its own, since dlopen does not open a file again that it has open. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <tickwork/tickwork.h>

typedef void definer(tkw_world *world, void *user);

static bool reload(tkw_world *world, const char *path, void **library)
{
    void *fresh = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *symbol = fresh ? dlsym(fresh, "define_game") : NULL;
    if (!symbol) {
        fprintf(stderr, "%s\n", dlerror());
        if (fresh) dlclose(fresh);
        return false;
    }
    definer *define;
    memcpy(&define, &symbol, sizeof define); /* ISO C has no cast for this */

    /* After a failure the world may use some of each library, so both stay loaded. */
    if (tkw_reload(world, define, NULL)) return false;
    if (*library) dlclose(*library);
    *library = fresh;
    return true;
}

int main(void)
{
    const char *const builds[] = {FIRST_BUILD, SECOND_BUILD};
    tkw_world *world = tkw_world_new(NULL);
    void *library = NULL;
    bool loaded = true;
    for (int build = 0; build < 2 && (loaded = reload(world, builds[build], &library)); build++)
        for (int step = 0; step < 3; step++)
            tkw_step(world, TKW_SECOND);

    tkw_world_free(world); /* which runs the library's hooks */
    if (library) dlclose(library);
    return !loaded;
}
