/* See prelude.h. */
#pragma clang system_header
#pragma pop_macro("_MSC_VER")
#undef __GNUC__
#undef __GNUC_MINOR__
#undef __GNUC_STDC_INLINE__
#undef __MINGW32__
#undef __MINGW64__
