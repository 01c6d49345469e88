# shellcheck shell=bash disable=SC2154 # the variables come from the other parts
# Part of ./dev: builds tests/cross for each compiler and platform, runs the core's tests where they
# can be run, and compares the golden runs.

all_targets="gcc-O0 gcc-O3 clang-O0 clang-O3 aarch64 i686 windows msvc wasm emscripten"

# Sets, for a target: its `needs`, its compiler's `flags`, CMake's other `options`, its programs'
# `suffix`, and the command to `launch` them. A native build may use all that the CPU has.
describe_target() {
    local linux=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_EXE_LINKER_FLAGS=-static)
    local wine=(env "WINEPREFIX=$builds/cross/wine" WINEDEBUG=-all
        "WINEDLLOVERRIDES=mscoree,mshtml=" wine)
    flags=-O3 suffix="" launch=(env)
    case $1 in
    *-O0) needs=("${1%-*}") options=(-DCMAKE_C_COMPILER="${1%-*}") flags=-O0 ;;
    *-O3) needs=("${1%-*}") options=(-DCMAKE_C_COMPILER="${1%-*}") flags+=" -march=native" ;;
    aarch64)
        needs=(aarch64 qemu-aarch64) launch=(qemu-aarch64)
        options=("${linux[@]}" -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DSUITE=ON)
        ;;
    i686)
        needs=(i686 qemu-i386) launch=(qemu-i386) flags+=" -msse2 -mfpmath=sse -Wno-psabi"
        options=("${linux[@]}" -DCMAKE_C_COMPILER=i686-linux-gnu-gcc -DSUITE=ON)
        ;;
    windows)
        needs=(mingw wine) launch=("${wine[@]}") suffix=.exe
        options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_EXE_LINKER_FLAGS=-static
            -DCMAKE_C_COMPILER="$mingw-gcc" -DSUITE=ON)
        ;;
    msvc) needs=(clang lld mingw wine) launch=("${wine[@]}") suffix=.exe options=() ;;
    wasm)
        needs=(wasi node chromium) suffix=.wasm
        launch=(node --no-warnings "$root/tests/cross/wasi.mjs")
        options=(-DCMAKE_TOOLCHAIN_FILE="$root/cmake/toolchains/wasi.cmake")
        ;;
    emscripten)
        # This Emscripten's loader would take Node's fetch for a browser's.
        needs=(emcc node) launch=(node --no-experimental-fetch) suffix=.js
        options=(-DCMAKE_EXE_LINKER_FLAGS="-sNODERAWFS -sEXIT_RUNTIME")
        ;;
    esac
}

# clang's MSVC mode has that compiler's macros, layouts and rules for DLLs. Its C library is MinGW's;
# see tests/cross/msvc/prelude.h. The linker is told not to import data unasked, as MSVC's does not.
build_with_msvc_abi() (
    local header program libc libgcc shim=$root/tests/cross/msvc
    libc=$("$mingw-gcc" -M -include _mingw.h -x c /dev/null | grep -o '[^ ]*/_mingw\.h')
    libgcc=$("$mingw-gcc" -print-libgcc-file-name)
    local cl=(clang --driver-mode=cl --target=x86_64-pc-windows-msvc -c -Zl -GS- -W4 -WX
        -clang:-ffp-contract=off -imsvc "$shim" -imsvc "${libc%/*}" -FIprelude.h
        -I"$root/include" -I"$root/src" -I"$root/tests")

    # MSVC's code refers to two symbols of its runtime: a probe of the stack, and a mere marker.
    local link=(clang --target="$mingw" -fuse-ld=lld -L"${libgcc%/*}" -u ___chkstk_ms
        -Xlinker --disable-auto-import -Xlinker --gc-sections
        -Xlinker -Xlink=-alternatename:__chkstk=___chkstk_ms
        -Xlinker -Xlink=-alternatename:_fltused=___chkstk_ms)

    mkdir -p "$1" && cd "$1" || exit
    cmake -DOUT=. -P "$root/cmake/amalgamate.cmake"
    for header in "$root"/include/tickwork/*.h; do
        echo "#include <tickwork/${header##*/}>"
    done >headers.c
    "${cl[@]}" -std:c11 headers.c
    "${cl[@]}" -std:c11 -DTKW_DLL_2D headers.c

    "${cl[@]}" -std:c11 -DTKW_BUILD_SHARED tickwork.c
    "${link[@]}" -shared tickwork.obj -o tickwork.dll -Wl,--out-implib,tickwork.lib

    # As much of tickwork-2d as has no dependencies.
    "${cl[@]}" -std:c11 -O2 -DTKW_BUILD_SHARED -- "$root/tests/golden/setup.c" \
        "$root"/src/{2d/space/{lifetime,motion,transform},base/memory}.c
    "${link[@]}" -shared {setup,lifetime,motion,transform,memory}.obj tickwork.lib \
        -o tickwork-2d.dll -Wl,--out-implib,tickwork-2d.lib

    "${cl[@]}" -std:c11 -O2 -DNDEBUG -DTKW_DLL_2D -- \
        "$root"/tests/{golden/golden,support/playground,macros/macros,cross/msvc/nested}.c
    "${link[@]}" golden.obj playground.obj tickwork-2d.lib tickwork.lib -o golden.exe

    local cpp=(-TP -std:c++17 -GR- -Zc:threadSafeInit- "-Wno-#warnings" -imsvc "${libgcc%/*}/include/c++"
        -imsvc "${libgcc%/*}/include/c++/$mingw")
    "${cl[@]}" "${cpp[@]}" -DTKW_DLL_2D headers.c
    "${cl[@]}" "${cpp[@]}" -Fomacros_cpp.obj -- "$root/tests/macros/macros.cpp"
    "${cl[@]}" "${cpp[@]}" -Fonested_cpp.obj -DTKW_DLL_2D -- "$shim/nested.c"

    # MinGW's C++ library has another ABI, so this cannot be linked.
    "${cl[@]}" "${cpp[@]}" "-clang:-isystem${libgcc%/*}/include/c++" -FItyped_prelude.h -EHsc -Zs -- \
        "$root/examples/typed.cpp"
    for program in {macros,nested}{,_cpp}; do
        "${link[@]}" "$program.obj" tickwork-2d.lib tickwork.lib -o "$program.exe"
    done
)

build_target() {
    local needs flags options suffix launch emulator
    describe_target "$1"
    say "building for $1"
    if [[ $1 == msvc ]]; then
        build_with_msvc_abi "$builds/cross/msvc"
        return
    elif [[ $1 == emscripten ]]; then
        options+=(-DCMAKE_TOOLCHAIN_FILE="$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake")
    fi
    if have ccache; then options+=(-DCMAKE_C_COMPILER_LAUNCHER=ccache); fi
    emulator=$(IFS=';' && echo "${launch[*]}")
    root=$root/tests/cross configure "cross/$1" "${options[@]}" -DTICKWORK_STRICT=ON \
        -DCMAKE_C_FLAGS="$flags ${CFLAGS:-}" -DCMAKE_CROSSCOMPILING_EMULATOR="$emulator"
    build "cross/$1" all
}

# expect_golden TARGET PROGRAM ARGUMENT...
expect_golden() {
    local needs flags options suffix launch hash golden
    describe_target "$1"
    golden=$(cat "$root/tests/golden/golden.expected")
    hash=$("${launch[@]}" "$1/$2$suffix" "${@:3}" | tr -d '\r') || fail "$* failed"
    [[ $hash == "$golden" ]] || fail "$*: the hash is $hash, and not $golden"
}

# They are those between `#ifndef _WIN32` and its `#endif`.
list_posix_tests() {
    (cd "$root/tests" && awk -F '[()]' '
        /^#if/ { depth++; if ($0 == "#ifndef _WIN32") posix = depth }
        /^#(else|endif)/ && posix == depth { posix = 0 }
        /^#endif/ { depth-- }
        /^TEST\(/ && posix { print "  " FILENAME ": " $2 }' test_*.c)
}

run_suite() {
    say "running the core's tests for $1"
    (cd "$1" && ctest --output-on-failure --parallel "$jobs" >&2) || fail "tests failed for $1"
    echo "$1: the core's tests pass"
    if [[ $1 == windows ]]; then
        echo "$1: these need POSIX or its maths library, and were skipped:"
        list_posix_tests
    fi
}

check_target() {
    local needs flags options suffix launch program
    describe_target "$1"
    expect_golden "$1" golden 1
    expect_golden "$1" golden 8 save "$1.tkw"
    echo "$1: the golden hash on 1 and 8 threads"
    if [[ $1 == msvc ]]; then
        for program in {macros,nested}{,_cpp}; do
            "${launch[@]}" "$1/$program.exe" || fail "$program failed for $1"
        done
        echo "$1: the macros and nested descriptors work, with the libraries in DLLs"
        return
    fi
    expect_golden "$1" golden_two_files 2
    echo "$1: the golden hash from the two-file form"
    if [[ $1 == wasm ]]; then
        node "$root/tests/cross/page.mjs" wasm/web \
            "$(command -v chromium chromium-browser google-chrome | head -n 1)" >&2 ||
            fail "the example page failed"
        echo "$1: the example page plays and rewinds in Chromium"
    fi
}

command_cross() {
    local target other needs flags options suffix launch wanted=(cmake make)
    for target in "$@"; do
        is_one_of "$target" "$all_targets" || bad_usage "there is no target named '$target'"
    done
    local targets=${*:-$all_targets}

    # The others are compared with a native build, even if none is named.
    [[ $targets == *-O[03]* ]] || targets="gcc-O0 $targets"
    for target in $targets; do
        describe_target "$target"
        wanted+=("${needs[@]}")
    done
    require "${wanted[@]}"

    # Debian's Emscripten needs modules from here, where only Debian's own Node.js would look.
    export NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs
    if is_one_of wasm "$targets"; then require_web_tools; fi

    for target in $targets; do build_target "$target"; done
    cd "$builds/cross" || exit
    rm -f ./*.tkw
    for target in $targets; do check_target "$target"; done
    for target in $targets; do
        for other in $targets; do
            expect_golden "$target" golden 2 load "$other.tkw"
        done
        echo "$target: the golden hash from each target's save"
    done
    for target in $targets; do
        if [[ -f $target/CTestTestfile.cmake ]]; then run_suite "$target"; fi
    done
}
