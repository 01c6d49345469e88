/* Identities: a hidden component, and an index from each to its entity. */
#ifndef TW_TRANSFER_IDENTITY_H
#define TW_TRANSFER_IDENTITY_H

#include "world/module.h"

extern const tw_module tw_identity_module;

#endif
