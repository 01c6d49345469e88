/* One request and its reply. The server's thread fills it in, and the world's thread answers it. */
#ifndef TW_INSPECT_REQUEST_H
#define TW_INSPECT_REQUEST_H

#include <tickwork/tickwork.h>

#include "inspect/values.h"

typedef struct twi_request {
    const char *method, *path, *query;
    const char *rest; /* what follows the route's own part of the path */
    twi_text body;

    int status;           /* zero: 200 */
    const char *type;     /* NULL: JSON */
    json_t *json;         /* the reply, which the server's thread turns into text */
    twi_text reply;       /* or the reply as bytes */
    uint64_t nanoseconds; /* that the world's thread spent on it */

    bool is_undo;      /* the inspector has made it itself, to reverse an edit */
    bool awaits_steps; /* it is to be answered again once the single steps have been taken */
    enum { TWI_QUEUED, TWI_TAKEN, TWI_ANSWERED } state;
    struct twi_request *next;
} twi_request;

/* Takes over `json` as the reply, unless the request has been refused. NULL: out of memory. */
void twi_reply(twi_request *request, json_t *json);

/* Frees the reply, so that there is none. */
void twi_drop_reply(twi_request *request);

/* Replaces the reply by an error, unless it is one already. Returns false. */
TW_PRINTF(3, 4) bool twi_refuse(twi_request *request, int status, const char *format, ...);

/* The same for a call on the world that failed. `error` may have no message. */
bool twi_refuse_for(twi_request *request, tkw_status status, const tkw_error *error);

enum {
    TWI_LONGEST_PARAMETER = 256,
    TWI_LONGEST_TEXT = TKW_MAX_SEARCH_TEXT + 1,
    TWI_LABEL_SIZE = 64
};

/* These refuse the request if a parameter is bad. One that is absent is empty, or leaves the number
 * as it is. */
bool twi_parameter(twi_request *request, const char *name, char value[TWI_LONGEST_PARAMETER]);
bool twi_text_parameter(twi_request *request, const char *name, char value[TWI_LONGEST_TEXT]);
bool twi_number_parameter(twi_request *request, const char *name, uint32_t least, uint32_t most,
                          uint32_t *number);

/* Takes a decimal number from the front of *text. */
bool twi_scan_number(const char **text, uint32_t *number);

/* Whether a word of `length` bytes is among `words`, which ", " separates. */
bool twi_is_among(const char *word, size_t length, const char *words);

/* The body as an object with no key but `keys`, for json_decref. NULL if the request is refused. */
json_t *twi_body_object(twi_request *request, const char *keys);

/* Entities are written as "7v1": the index, then the generation. This refuses a dead one, unless
 * `world` is NULL. */
bool twi_read_entity(twi_request *request, tkw_world *world, const char *id, size_t length,
                     tkw_entity *entity);

/* The listed types, and then NULL, for free. NULL if the request is refused. */
const tkw_type **twi_all_types(twi_request *request, tkw_world *world);
const tkw_type *twi_read_type(twi_request *request, tkw_world *world, const char *name);

/* Gives an object "local": true, or for what is shared nothing. */
void twi_mark_local(json_t **object, bool local);

/* Whether an entity's value of a type is local. */
bool twi_is_local_value(const tkw_world *world, tkw_entity entity, const tkw_type *type);

/* An object with the entity's "id", "name" and "local", or null if it is not alive. */
json_t *twi_reference(tkw_world *world, tkw_entity entity);

/* The same, but one that is not alive has its "id" and no name. */
json_t *twi_reference_at_any_moment(tkw_world *world, tkw_entity entity);

/* Its name, or "#7", for a message. */
void twi_label(tkw_world *world, tkw_entity entity, char label[TWI_LABEL_SIZE]);

/* Room for a listing, for free. NULL if the request is refused. */
void *twi_allocate(twi_request *request, size_t count, size_t size);

#endif
