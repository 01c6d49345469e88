// The same checks, as C++17.
#include "macros.c"
