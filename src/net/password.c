#include "net/password.h"

#include <sodium.h>
#include <string.h>

_Static_assert(TWN_SALT_SIZE == crypto_pwhash_argon2id_SALTBYTES, "the protocol fixes the size");
_Static_assert(TWN_SECRET_SIZE == crypto_auth_BYTES, "the protocol fixes the size");

/* The protocol fixes these too, so that they cannot change with libsodium's defaults. */
enum { PASSES = 2, MEMORY = 64 << 20 };

bool twn_begin_secrets(void)
{
    return sodium_init() >= 0;
}

void twn_draw_secret(void *bytes, size_t size)
{
    randombytes_buf(bytes, size);
}

bool twn_same_secret(const void *one, const void *other, size_t size)
{
    return sodium_memcmp(one, other, size) == 0;
}

void twn_forget_secret(void *bytes, size_t size)
{
    sodium_memzero(bytes, size);
}

bool twn_derive_key(twn_secret *key, const char *password, const unsigned char salt[TWN_SALT_SIZE])
{
    return crypto_pwhash(key->bytes, sizeof key->bytes, password, strlen(password), salt, PASSES,
                         MEMORY, crypto_pwhash_ALG_ARGON2ID13) == 0;
}

twn_secret twn_answer(const twn_secret *key, const twn_secret *challenge)
{
    twn_secret answer;
    crypto_auth(answer.bytes, challenge->bytes, sizeof challenge->bytes, key->bytes);
    return answer;
}
