/* Debian has no C library for MSVC, so clang's MSVC mode is given MinGW's headers. Those need to
 * see GCC's macros, and Tickwork must not. So they are all included here, before each source. */
#ifndef CROSS_MSVC_PRELUDE_H
#define CROSS_MSVC_PRELUDE_H

#pragma clang system_header
#define __USE_MINGW_ANSI_STDIO 1
#include "as_gcc.h"

#include <assert.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <fcntl.h>
#include <io.h>
#include <malloc.h>
#include <process.h>
#include <sys/stat.h>

#ifdef __cplusplus
#include <initializer_list>
#include <type_traits>
#endif

#include "as_msvc.h"

#endif
