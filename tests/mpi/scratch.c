#define _XOPEN_SOURCE 700

#include "mpi/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/fixture.h"

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

int run_suite_in_scratch(int argc, char **argv)
{
    char folder[] = "scratch-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder)) return 1;
    const int failures = run_suite(argc, argv);
    return chdir("..") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) ? 1 : failures;
}

char *contents_of(const char *path, size_t *size)
{
    static char bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t length = fread(bytes, 1, sizeof bytes - 1, file);
    assert_int_equal(fclose(file), 0);
    bytes[length] = 0;
    if (size) *size = length;
    return bytes;
}

bool make_folder(const char *path)
{
    return mkdir(path, 0700) == 0;
}

int in_a_child(void (*body)(void))
{
    assert_int_equal(fflush(NULL), 0);
    const pid_t child = fork();
    if (!child) {
        if (freopen("stderr", "w", stderr)) body();
        (void)fflush(NULL);
        _Exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
