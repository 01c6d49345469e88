/* How a program reaches the descriptors of an optional library. Nothing here is API.
 *
 * They are data, and MSVC's linker reaches a DLL's data only through a table of imports. So a
 * program that uses the 2D library's DLL defines TKW_DLL_2D as 1, and likewise for the others. */
#ifndef TICKWORK_DLL_H
#define TICKWORK_DLL_H

#include <tickwork/base.h>
#include <tickwork/binding.h>
#include <tickwork/macros.h>

/* clang-format off */

/* A library's header declares a descriptor as TKW_EXTERN_API(TKW_DATA_OF_(2D), T). */
#ifdef _MSC_VER
#define TKW_DATA_OF_(library) \
    TKW_PICK_(TKW_JOIN_(TKW_IF_DLL_, TKW_JOIN_(TKW_DLL_##library, _)), TKW_EXPORT_, ~)
#else
#define TKW_DATA_OF_(library) TKW_EXPORT_
#endif

#if !defined(_MSC_VER) || !defined(_WIN64) || defined(__cplusplus)

#define TKW_IF_DLL_1_ ~, __declspec(dllimport)
#define TKW_DECLARE_API_ TKW_DECLARE_

#else

/* The address of imported data is not a constant, so in C a descriptor could not nest one, as
 * TKW_STRUCT(at, tkw_point) does. The program therefore gets a copy, which is filled in from the
 * table of imports before any constructor runs. Until then it points to what fills it in, which
 * keeps the linker from discarding that. */
#pragma section(".CRT$XCT", read)
#define TKW_IF_DLL_1_ ~, (copied)
#define TKW_DECLARE_API_(attribute, ...) \
    TKW_JOIN_(TKW_DECLARE_COPY_, TKW_IS_LIST_(attribute))(attribute, __VA_ARGS__)
#define TKW_DECLARE_COPY_0_ TKW_DECLARE_
#define TKW_DECLARE_COPY_1_(attribute, T, symbol, name) \
    extern const tkw_type *const __imp_##symbol; \
    extern tkw_type symbol; \
    static void symbol##_import_(void) { symbol = *__imp_##symbol; } \
    __declspec(allocate(".CRT$XCT")) __declspec(selectany) \
    void (*symbol##_importer_)(void) = symbol##_import_; \
    __declspec(selectany) tkw_type symbol = {.defaults = &symbol##_importer_}

#endif

/* clang-format on */

#endif
