/* Opening one of the test plugins, and calling into it. */
#ifndef PLUGINS_LOADER_H
#define PLUGINS_LOADER_H

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "support/fixture.h"

static void *library;

static inline void open_plugin(const char *name, int level)
{
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s%d.so", PLUGINS_DIR, name, level);
    library = dlopen(path, RTLD_NOW);
    assert_non_null(library);
}

typedef void any_function(void);

static inline any_function *find_function(const char *name)
{
    any_function *function;
    void *symbol = dlsym(library, name);
    assert_non_null(symbol);
    memcpy(&function, &symbol, sizeof function);
    return function;
}

#define IN_PLUGIN(function) ((__typeof__(function) *)find_function(#function))

#endif
