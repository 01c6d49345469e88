# Compiler settings. Those of the directory reach all of Tickwork, and never a parent project.

include(CheckCCompilerFlag)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# Each is conditional because older CMake refuses a feature of a language that is not enabled.
set(tickwork_public_features
    $<$<BOOL:$<C_COMPILER_ID>>:c_std_11>
    $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>)

# Users get these too. A fused multiply-add rounds differently, so a system compiled with one would
# give another world on another CPU. The macros also need MSVC's conforming preprocessor.
set(flags_for_MSVC /fp:precise /Zc:preprocessor)
if(MSVC)
    set(flags_for_Clang /clang:-ffp-contract=off)
    set(flags_for_IntelLLVM /fp:precise /Qfma-)
else()
    set(flags_for_GNU -ffp-contract=off)
    set(flags_for_Clang -ffp-contract=off)
    set(flags_for_AppleClang -ffp-contract=off)
    set(flags_for_IntelLLVM -fp-model=precise -ffp-contract=off)
endif()
if(NOT flags_for_${CMAKE_C_COMPILER_ID})
    message(WARNING "Tickwork does not know how to turn off floating-point contraction in this "
        "compiler. Add its flag to CMAKE_C_FLAGS, or worlds may differ between machines.")
endif()

# The CMake target chooses by the user's compiler. A .pc file can only assume the library's.
set(tickwork_public_flags "")
foreach(id GNU Clang AppleClang IntelLLVM MSVC)
    set(in_use "$<OR:$<COMPILE_LANG_AND_ID:C,${id}>,$<COMPILE_LANG_AND_ID:CXX,${id}>>")
    foreach(flag IN LISTS flags_for_${id})
        list(APPEND tickwork_public_flags "$<${in_use}:${flag}>")
    endforeach()
endforeach()
list(JOIN flags_for_${CMAKE_C_COMPILER_ID} " " tickwork_pc_cflags)

set(tickwork_wasi OFF)
if(CMAKE_C_COMPILER_TARGET MATCHES "wasi" OR CMAKE_SYSTEM_NAME STREQUAL "WASI")
    set(tickwork_wasi ON)
endif()
set(tickwork_pthreads ON)
if(WIN32 OR EMSCRIPTEN OR tickwork_wasi)
    set(tickwork_pthreads OFF)
endif()

# WebAssembly's stack is 64 KiB unless the linker is told, which nested callbacks soon use up. Put
# first in memory, it traps if it overflows, and does not run into the program's data.
set(tickwork_public_link_flags "")
if(EMSCRIPTEN)
    set(tickwork_public_link_flags -sTOTAL_STACK=2MB -sALLOW_MEMORY_GROWTH)
elseif(tickwork_wasi)
    set(tickwork_public_link_flags -Wl,-z,stack-size=2097152,--stack-first)
endif()
list(JOIN tickwork_public_link_flags " " tickwork_pc_ldflags)

# Where there are no shared libraries, CMake would make each into a second static one of the same
# name. So they are declared as usual, and modules.cmake then leaves them out of the build.
get_property(tickwork_has_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS TRUE)
if(TICKWORK_USE_SHARED AND NOT tickwork_has_shared)
    message(FATAL_ERROR "This platform has no shared libraries. Set TICKWORK_USE_SHARED=OFF.")
endif()

set(tickwork_library_flags "")
if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    set(tickwork_library_flags /experimental:c11atomics)
elseif(NOT WIN32 AND NOT APPLE AND tickwork_has_shared)
    # Without this, position-independent code may not inline one public function into another.
    check_c_compiler_flag(-fno-semantic-interposition TICKWORK_HAS_NO_INTERPOSITION)
    if(TICKWORK_HAS_NO_INTERPOSITION)
        set(tickwork_library_flags -fno-semantic-interposition)
    endif()
endif()

if(MSVC) # whose library warns of standard C functions, and of POSIX's names
    add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
endif()

if(TICKWORK_STRICT AND MSVC)
    add_compile_options(/W4 /WX)
elseif(TICKWORK_STRICT)
    add_compile_options(-Werror -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wvla
        -Wundef -Wformat=2 -Wpointer-arith -Wimplicit-fallthrough)
    foreach(flag -Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition -Wwrite-strings)
        add_compile_options($<$<COMPILE_LANGUAGE:C>:${flag}>)
    endforeach()
endif()

set(tickwork_sanitize_flag "")
if(TICKWORK_SANITIZE AND MSVC)
    add_compile_options(/fsanitize=${TICKWORK_SANITIZE} /UNDEBUG)
elseif(TICKWORK_SANITIZE)
    set(tickwork_sanitize_flag -fsanitize=${TICKWORK_SANITIZE})
    add_compile_options(${tickwork_sanitize_flag} -fno-sanitize-recover=all
        -fno-omit-frame-pointer $<$<NOT:$<CONFIG:Debug>>:-g> -UNDEBUG)
    add_link_options(${tickwork_sanitize_flag})
endif()

if(TICKWORK_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()

# For the programs beside the library, which may use <math.h>. The library itself does not.
set(tickwork_libm "")
if(UNIX)
    set(tickwork_libm m)
endif()
