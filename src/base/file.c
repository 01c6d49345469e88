#define _XOPEN_SOURCE 700
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { PIECE = 1 << 30, LONGEST_PATH = 4096, MOST_ATTEMPTS = 1000 };

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <process.h>
#include <windows.h>

typedef struct _stat64 file_facts;
typedef unsigned piece_size;
#define get_facts _fstat64
#define flush_to_disk _commit

static bool widen(const char *path, wchar_t *wide)
{
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, LONGEST_PATH))
        return true;
    errno = EINVAL;
    return false;
}

static int open_file(const char *path, int flags)
{
    wchar_t wide[LONGEST_PATH];
    return widen(path, wide) ? _wopen(wide, flags | O_BINARY | O_NOINHERIT, S_IREAD | S_IWRITE)
                             : -1;
}

static void remove_file(const char *path)
{
    wchar_t wide[LONGEST_PATH];
    if (widen(path, wide)) (void)DeleteFileW(wide);
}

static int rename_file(const char *from, const char *to)
{
    wchar_t wide_from[LONGEST_PATH], wide_to[LONGEST_PATH];
    if (!widen(from, wide_from) || !widen(to, wide_to)) return errno;
    return MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)
               ? 0
               : EACCES;
}

static bool find_target(const char **path, char *resolved, int *permissions)
{
    (void)path, (void)resolved, (void)permissions;
    return true;
}

static void set_permissions(int file, int permissions)
{
    (void)file, (void)permissions;
}

#else

#include <unistd.h>

typedef struct stat file_facts;
typedef size_t piece_size;
#define get_facts fstat
#define flush_to_disk fsync

static int open_file(const char *path, int flags)
{
    return open(path, flags | O_CLOEXEC, 0666);
}

static void remove_file(const char *path)
{
    (void)unlink(path);
}

/* The new name lasts only once its folder is flushed too. Not every file system can do that. */
static int rename_file(const char *from, const char *to)
{
    if (rename(from, to) != 0) return errno;
    char folder[LONGEST_PATH];
    const char *slash = strrchr(to, '/');
    (void)snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - to) + 1 : 0, to);
    const int file = open_file(folder, O_RDONLY);
    if (file < 0) return 0;
    (void)fsync(file);
    (void)close(file);
    return 0;
}

/* False if it exists, and is not a regular file. */
static bool find_target(const char **path, char *resolved, int *permissions)
{
    _Static_assert(PATH_MAX <= LONGEST_PATH, "realpath needs room for PATH_MAX bytes");
    struct stat facts;
    if (stat(*path, &facts) != 0) return true;
    *permissions = (int)(facts.st_mode & 0777);
    if (S_ISREG(facts.st_mode) && realpath(*path, resolved)) *path = resolved;
    return S_ISREG(facts.st_mode);
}

static void set_permissions(int file, int permissions)
{
    if (permissions >= 0) (void)fchmod(file, (mode_t)permissions);
}

#endif

/* The size is only a first guess, as a pipe has none and a file can grow. */
static int read_all(int file, size_t limit, const tkw_allocator *allocator, tw_bytes *bytes)
{
    file_facts facts;
    if (get_facts(file, &facts) != 0) return errno;
    if ((uint64_t)facts.st_size > limit) return EFBIG;
    for (size_t wanted = (size_t)facts.st_size + 2;; wanted = (size_t)bytes->count + 2) {
        if (bytes->count > limit) return EFBIG;
        if (!TW_RESERVE(allocator, *bytes, wanted)) return ENOMEM;
        const piece_size most = TW_MIN(bytes->room - bytes->count - 1, (uint32_t)PIECE);
        const int64_t got = read(file, bytes->at + bytes->count, most);
        if (got < 0 && errno != EINTR) return errno;
        if (got > 0) bytes->count += (uint32_t)got;
        bytes->at[bytes->count] = 0;
        if (!got) return 0;
    }
}

int tw_file_read(const char *path, size_t limit, const tkw_allocator *allocator, tw_bytes *bytes)
{
    *bytes = (tw_bytes){0};
    const int file = open_file(path, O_RDONLY);
    if (file < 0) return errno;
    const int error = read_all(file, TW_MIN(limit, UINT32_MAX - 2), allocator, bytes);
    (void)close(file);
    if (error) TW_RELEASE(allocator, *bytes);
    return error;
}

static int write_and_close(int file, const unsigned char *bytes, size_t size, bool flush)
{
    int error = 0;
    while (size && !error) {
        const int64_t put = write(file, bytes, (piece_size)TW_MIN(size, (size_t)PIECE));
        if (put < 0 && errno != EINTR) error = errno;
        if (put < 0) continue;
        bytes += put;
        size -= (size_t)put;
    }
    if (!error && flush && flush_to_disk(file) != 0) error = errno;
    if (close(file) != 0 && !error) error = errno;
    return error;
}

int tkw_file_replace(const char *path, const void *bytes, size_t size)
{
    char resolved[LONGEST_PATH], beside[LONGEST_PATH];
    int permissions = -1, file = -1;
    if (!find_target(&path, resolved, &permissions)) {
        file = open_file(path, O_WRONLY);
        return file < 0 ? errno : write_and_close(file, bytes, size, false);
    }
    for (int attempt = 0; file < 0; attempt++) {
        if (snprintf(beside, sizeof beside, "%s.%d-%d.tmp", path, (int)getpid(), attempt) >=
            (int)sizeof beside)
            return ENAMETOOLONG;
        file = open_file(beside, O_WRONLY | O_CREAT | O_EXCL);
        if (file < 0 && (errno != EEXIST || attempt == MOST_ATTEMPTS)) return errno;
    }
    set_permissions(file, permissions);
    int error = write_and_close(file, bytes, size, true);
    if (!error) error = rename_file(beside, path);
    if (error) remove_file(beside);
    return error;
}

int tkw_file_read(const char *path, size_t limit, const tkw_allocator *allocator, tkw_file *file)
{
    if (!path || !allocator || !file) return EINVAL;
    tw_bytes bytes = {0};
    const int problem = tw_file_read(path, limit, allocator, &bytes);
    *file = problem ? (tkw_file){0} : (tkw_file){bytes.at, bytes.count, bytes.room};
    return problem;
}
