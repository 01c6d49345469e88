/* A folder for a test's files. */
#ifndef MPI_SCRATCH_H
#define MPI_SCRATCH_H

#include <stdbool.h>
#include <stddef.h>

/* Runs the tests in a new folder, and removes that afterwards. */
int run_suite_in_scratch(int argc, char **argv);

/* A small file's bytes, with a zero after them. They hold until the next call. */
char *contents_of(const char *path, size_t *size);

bool make_folder(const char *path);

/* Runs `body` in a child process, with its stderr in the file "stderr". Returns its exit status. */
int in_a_child(void (*body)(void));

#endif
