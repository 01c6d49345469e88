/* See prelude.h. This one defines too many names to come before every source. */
#pragma clang system_header
#include "as_gcc.h"

#include_next <windows.h>

#include "as_msvc.h"
