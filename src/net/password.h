/* Showing that a guest knows the password, without sending it. */
#ifndef TWN_PASSWORD_H
#define TWN_PASSWORD_H

#include <tickwork/base.h>

enum { TWN_SALT_SIZE = 16, TWN_SECRET_SIZE = 32 };

/* A key, a challenge, or the answer to one. */
typedef struct twn_secret {
    unsigned char bytes[TWN_SECRET_SIZE];
} twn_secret;

/* Call it before any of the rest. */
bool twn_begin_secrets(void);

void twn_draw_secret(void *bytes, size_t size);

/* Its time does not depend on where they differ. */
bool twn_same_secret(const void *one, const void *other, size_t size);

void twn_forget_secret(void *bytes, size_t size);

/* It is slow on purpose, to hold up guessing. False if memory runs out. */
bool twn_derive_key(twn_secret *key, const char *password, const unsigned char salt[TWN_SALT_SIZE]);

twn_secret twn_answer(const twn_secret *key, const twn_secret *challenge);

#endif
