/* See prelude.h. as_msvc.h undoes this. */
#pragma clang system_header
#pragma push_macro("_MSC_VER")
#undef _MSC_VER
#define __MINGW32__ 1
#define __MINGW64__ 1
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_STDC_INLINE__ 1
