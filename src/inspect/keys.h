/* Tokens, and how an open page gets the one of a program that has been restarted.
 *
 * Each run has a key: a token, which is secret, and an id, which it tells anyone. With a fixed
 * port, the keys of the runs to come lie in a file that only the user can read, and a page that has
 * been let in is given them. When it is later turned away, it looks the new run's id up, and sends
 * that key's token. Someone else who takes the port knows no id of a run to come, so he is sent no
 * token that will ever work. */
#ifndef TW_INSPECT_KEYS_H
#define TW_INSPECT_KEYS_H

#include <stdbool.h>

enum { TWI_TOKEN_DIGITS = 32, TWI_KEYS = 256 };

typedef struct twi_key {
    char id[TWI_TOKEN_DIGITS + 1], token[TWI_TOKEN_DIGITS + 1];
} twi_key;

typedef struct twi_keys {
    twi_key own;
    twi_key coming[TWI_KEYS];
    bool kept; /* the next run on this port will find them */
} twi_keys;

/* `port` is zero if it is not fixed. False if the system gives no random bytes. */
bool twi_take_keys(twi_keys *keys, int port);

#endif
