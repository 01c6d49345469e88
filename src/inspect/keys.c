#define _CRT_RAND_S             /* NOLINT: for rand_s */
#define _POSIX_C_SOURCE 200809L /* NOLINT: for O_NOFOLLOW and fdopen */

#include "inspect/keys.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(_WIN32)

static bool fill_at_random(unsigned *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (rand_s(&words[i])) return false;
    return true;
}

/* That folder is closed to other users. */
static FILE *open_key_file(int port)
{
    wchar_t path[1024];
    const wchar_t *folder = _wgetenv(L"LOCALAPPDATA");
    if (!folder || swprintf(path, 1024, L"%ls\\tickwork-inspect-%d", folder, port) < 0) return NULL;
    FILE *file = _wfopen(path, L"r+b");
    return file ? file : _wfopen(path, L"w+b");
}

#else

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fill_at_random(unsigned *words, size_t count)
{
    FILE *source = fopen("/dev/urandom", "rb");
    if (!source) return false;
    const size_t taken = fread(words, sizeof *words, count, source);
    fclose(source);
    return taken == count;
}

/* NULL unless it is a plain file that nobody else can read or write. */
static FILE *open_key_file(int port)
{
    char path[4096];
    const char *folder = getenv("XDG_RUNTIME_DIR");
    if (!folder || !*folder) folder = getenv("HOME");
    if (!folder || !*folder ||
        snprintf(path, sizeof path, "%s/.tickwork-inspect-%d", folder, port) >= (int)sizeof path)
        return NULL;
    const int descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (descriptor < 0) return NULL;
    struct stat facts;
    const bool private = fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) &&
                         facts.st_uid == geteuid() && !(facts.st_mode & 077);
    FILE *file = private ? fdopen(descriptor, "r+b") : NULL;
    if (!file) close(descriptor);
    return file;
}

#endif

static bool make_key(twi_key *key)
{
    enum { WORDS = TWI_TOKEN_DIGITS / 8 };
    unsigned words[2 * WORDS];
    if (!fill_at_random(words, sizeof words / sizeof *words)) return false;
    for (size_t i = 0; i < WORDS; i++) {
        snprintf(key->id + 8 * i, 9, "%08x", words[i]);
        snprintf(key->token + 8 * i, 9, "%08x", words[WORDS + i]);
    }
    return true;
}

static bool is_sound(const char digits[TWI_TOKEN_DIGITS + 1])
{
    return !digits[TWI_TOKEN_DIGITS] && strspn(digits, "0123456789abcdef") == TWI_TOKEN_DIGITS;
}

/* Takes the file's first key, and makes new ones for what it then lacks. */
static bool advance(twi_keys *keys, FILE *file)
{
    if (fread(&keys->own, sizeof keys->own, 1, file) == 1 &&
        fread(keys->coming, sizeof *keys->coming, TWI_KEYS - 1, file) != TWI_KEYS - 1)
        memset(keys, 0, sizeof *keys);
    for (int i = -1; i < TWI_KEYS; i++) {
        twi_key *key = i < 0 ? &keys->own : &keys->coming[i];
        if (!(is_sound(key->id) && is_sound(key->token)) && !make_key(key)) return false;
    }
    return fseek(file, 0, SEEK_SET) == 0 && fwrite(keys->coming, sizeof keys->coming, 1, file) == 1;
}

/* A key that could not be struck from the file is not used, as the next run would have it too. */
bool twi_take_keys(twi_keys *keys, int port)
{
    FILE *file = port ? open_key_file(port) : NULL;
    keys->kept = file && advance(keys, file);
    if (file && fclose(file) != 0) keys->kept = false;
    return keys->kept || make_key(&keys->own);
}
