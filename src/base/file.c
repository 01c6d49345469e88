#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64 /* NOLINT: for large sizes and inode numbers on 32-bit systems */
#define _DARWIN_C_SOURCE     /* NOLINT: for F_FULLFSYNC */
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/thread.h"

enum { PIECE = 1 << 30, LONGEST_PATH = 4096, MOST_ATTEMPTS = 1000 };

/* Where a path leads, once its links have been followed. */
typedef struct file_target {
    char path[LONGEST_PATH];
    int stream; /* already open, if the bytes go straight to it and replace nothing; or -1 */
} file_target;

/* The length of a path up to its last part. */
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
#ifdef _WIN32
    const char *backslash = strrchr(slash ? slash : path, '\\');
    if (backslash) slash = backslash;
#endif
    return slash ? (int)(slash - path) + 1 : 0;
}

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <io.h>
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

/* Windows says only that access is denied where a file's path names a folder. */
static int cause_of_denial(const wchar_t *path)
{
    const DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY ? EISDIR
                                                                                          : EACCES;
}

static int open_file(const char *path, int flags)
{
    wchar_t wide[LONGEST_PATH];
    if (!widen(path, wide)) return -1;
    const int file = _wopen(wide, flags | O_BINARY | O_NOINHERIT, S_IREAD | S_IWRITE);
    if (file < 0 && errno == EACCES) errno = cause_of_denial(wide);
    return file;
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
               : cause_of_denial(wide_to);
}

static int find_target(file_target *target)
{
    (void)target;
    return 0;
}

static void copy_permissions(const char *from, int to)
{
    (void)from, (void)to;
}

#else

#include <unistd.h>

typedef struct stat file_facts;
typedef size_t piece_size;
#define get_facts fstat

/* On macOS, fsync leaves the data in the drive's own cache. Not every file system can do more. */
static int flush_to_disk(int file)
{
#ifdef F_FULLFSYNC
    if (fcntl(file, F_FULLFSYNC) == 0) return 0;
#endif
    return fsync(file);
}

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
    (void)snprintf(folder, sizeof folder, "%.*s.", folder_length(to), to);
    const int file = open_file(folder, O_RDONLY);
    if (file < 0) return 0;
    (void)flush_to_disk(file);
    (void)close(file);
    return 0;
}

#ifdef __wasi__ /* which has no permissions, and no paths for open files */

static bool names_open_file(const char *path, bool *own)
{
    (void)path;
    return *own = false;
}

static int share_open_file(const char *path)
{
    return open_file(path, O_WRONLY);
}

static void copy_permissions(const char *from, int to)
{
    (void)from, (void)to;
}

#else

/* Whether a path names one of a process's open files, as /dev/fd/1 does. *own says whose. */
static bool names_open_file(const char *path, bool *own)
{
    _Static_assert(PATH_MAX <= LONGEST_PATH, "realpath needs room for PATH_MAX bytes");
    char given[LONGEST_PATH], folder[LONGEST_PATH], process[32];
    (void)snprintf(given, sizeof given, "%.*s.", folder_length(path), path);
    if (!realpath(given, folder) || strcmp(folder + folder_length(folder), "fd") != 0) return false;
    const int length = snprintf(process, sizeof process, "/proc/%d/", (int)getpid());
    *own = strcmp(folder, "/dev/fd") == 0 || strncmp(folder, process, (size_t)length) == 0;
    return *own || strncmp(folder, "/proc/", strlen("/proc/")) == 0;
}

/* A copy of the descriptor writes on from where the original is, so what came before is kept. */
static int share_open_file(const char *path)
{
    const char *name = path + folder_length(path);
    char *end;
    const long number = strtol(name, &end, 10);
    if (end != name && !*end && number >= 0 && number <= INT_MAX)
        return fcntl((int)number, F_DUPFD_CLOEXEC, 0);
    errno = ENOENT;
    return -1;
}

/* Only a privileged process can give a file away, but any may be able to keep its group. */
static void copy_permissions(const char *from, int to)
{
    struct stat facts;
    if (stat(from, &facts) != 0) return;
    const bool group_kept =
        fchown(to, facts.st_uid, facts.st_gid) == 0 || fchown(to, (uid_t)-1, facts.st_gid) == 0;
    (void)group_kept;
    (void)fchmod(to, facts.st_mode & 0777);
}

#endif

/* Replaces a link's path by the one that it holds, which need not exist. */
static int follow_link(char *path)
{
    char held[LONGEST_PATH];
    const ssize_t length = readlink(path, held, sizeof held);
    if (length <= 0) return length ? errno : ENOENT;
    const int kept = held[0] == '/' ? 0 : folder_length(path);
    if (kept + length >= LONGEST_PATH) return ENAMETOOLONG;
    memcpy(path + kept, held, (size_t)length);
    path[kept + length] = 0;
    return 0;
}

static int use_stream(file_target *target, int stream)
{
    target->stream = stream;
    return stream < 0 ? errno : 0;
}

static int find_target(file_target *target)
{
    enum { MOST_LINKS = 40 };
    char *path = target->path;
    for (int links = 0; links <= MOST_LINKS; links++) {
        struct stat facts;
        bool own;
        if (names_open_file(path, &own))
            return use_stream(target,
                              own ? share_open_file(path) : open_file(path, O_WRONLY | O_APPEND));
        if (lstat(path, &facts) != 0 || S_ISREG(facts.st_mode)) return 0;
        if (!S_ISLNK(facts.st_mode)) return use_stream(target, open_file(path, O_WRONLY));
        const int error = follow_link(path);
        if (error) return error;
    }
    return ELOOP;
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

/* Makes a new file in the same folder, and puts its path in `beside`. It takes only the start of a
 * long name, in whole characters, so that its own is not too long. -1 sets errno. */
static int create_beside(const char *path, char *beside)
{
    enum { LONGEST_STEM = 64 };
    const size_t folder = (size_t)folder_length(path);
    size_t kept = TW_MIN(strlen(path), folder + LONGEST_STEM);
    while (kept > folder && (path[kept] & 0xc0) == 0x80)
        kept--;
    for (int attempt = 0;; attempt++) {
        if (snprintf(beside, LONGEST_PATH, "%.*s.%d-%d.tmp", (int)kept, path, (int)tw_process_id(),
                     attempt) >= LONGEST_PATH) {
            errno = ENAMETOOLONG;
            return -1;
        }
        const int file = open_file(beside, O_WRONLY | O_CREAT | O_EXCL);
        if (file >= 0 || errno != EEXIST || attempt == MOST_ATTEMPTS) return file;
    }
}

static int replace_whole(const char *path, const void *bytes, size_t size)
{
    char beside[LONGEST_PATH];
    const int file = create_beside(path, beside);
    if (file < 0) return errno;
    copy_permissions(path, file);
    int error = write_and_close(file, bytes, size, true);
    if (!error) error = rename_file(beside, path);
    if (error) remove_file(beside);
    return error;
}

int tkw_file_replace(const char *path, const void *bytes, size_t size)
{
    if (!path) return EINVAL;
    if (strlen(path) >= LONGEST_PATH) return ENAMETOOLONG;
    file_target target = {.stream = -1};
    memcpy(target.path, path, strlen(path) + 1);
    const int error = find_target(&target);
    if (error) return error;
    return target.stream < 0 ? replace_whole(target.path, bytes, size)
                             : write_and_close(target.stream, bytes, size, false);
}

int tkw_file_read(const char *path, size_t limit, const tkw_allocator *allocator, tkw_file *file)
{
    if (!path || !allocator || !file) return EINVAL;
    tw_bytes bytes = {0};
    const int problem = tw_file_read(path, limit, allocator, &bytes);
    *file = problem ? (tkw_file){0} : (tkw_file){bytes.at, bytes.count, bytes.room};
    return problem;
}
