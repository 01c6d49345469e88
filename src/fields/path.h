/* Paths to fields, and the names that types and fields used to have. */
#ifndef TW_FIELDS_PATH_H
#define TW_FIELDS_PATH_H

#include <tickwork/field.h>

enum { TW_LONGEST_PATH = 1024 };

/* Writes a path with each field's present name. False if it leads nowhere, or is too long. */
bool tw_present_path(const tkw_type *type, const char *path, char present[TW_LONGEST_PATH]);

/* What follows the type's name in `text`, or one of its old names, if that is the end or one of the
 * characters of `ends`. Otherwise NULL. */
const char *tw_after_type_name(const char *text, const tkw_type *type, const char *ends);

/* The same for one of the type's fields. */
const char *tw_after_field_name(const char *text, const tkw_type *type, const tkw_field *field,
                                const char *ends);

#endif
