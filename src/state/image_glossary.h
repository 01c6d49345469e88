/* The glossary of an image that follows a world. Between two prunes a glossary only grows. So the
 * image has a chain of pieces, each with the names that came after those of the one before. */
#ifndef TW_STATE_IMAGE_GLOSSARY_H
#define TW_STATE_IMAGE_GLOSSARY_H

#include "state/image.h"

/* Brings a furnished head's up to date. With `trusts`, it is known to be an earlier state of
 * `names`. If memory runs out it returns false, and the head is fit only to be emptied. */
bool tw_image_keep_glossary(tw_image *head, const tw_glossary *names, bool trusts);

/* Retires all of a head's chain. */
void tw_image_retire_glossary(tw_image *head);

#endif
