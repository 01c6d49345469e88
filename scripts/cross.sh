# shellcheck shell=bash disable=SC2154 # the variables come from the other parts
# Part of ./dev: builds tests/golden for each compiler and platform, and compares their runs.

all_targets="gcc-O0 gcc-O3 clang-O0 clang-O3 aarch64 i686 windows"

# Sets `needs`, `compile` and `launch` for a target. A native build may use all that the CPU has.
describe_target() {
    launch=(env)
    case $1 in
    *-O0) needs=("${1%-*}") compile=("${1%-*}" -O0 -pthread) ;;
    *-O3) needs=("${1%-*}") compile=("${1%-*}" -O3 -march=native -pthread) ;;
    aarch64)
        needs=(aarch64 qemu-aarch64) launch=(qemu-aarch64)
        compile=(aarch64-linux-gnu-gcc -O3 -static -pthread)
        ;;
    i686)
        needs=(i686 qemu-i386) launch=(qemu-i386)
        compile=(i686-linux-gnu-gcc -O3 -msse2 -mfpmath=sse -Wno-psabi -static -pthread)
        ;;
    windows)
        needs=(mingw wine) compile=("$mingw-gcc" -O3 -static)
        launch=(env "WINEPREFIX=$builds/cross/wine" WINEDEBUG=-all
            "WINEDLLOVERRIDES=mscoree,mshtml=" wine)
        ;;
    esac
}

# The core is built from its two-file form, which this thereby tries on every platform.
build_target() {
    local needs compile launch
    describe_target "$1"
    say "building for $1"
    "${compile[@]}" -std=c11 -ffp-contract=off -I"$root/include" -I"$root/src" -I"$root/tests" \
        tickwork.c "$root"/tests/golden/golden.c "$root"/tests/support/playground.c \
        "$root"/src/2d/space/{motion,transform}.c -lm -o "$1.exe"
}

# expect_golden TARGET ARGUMENT...
expect_golden() {
    local needs compile launch hash golden
    describe_target "$1"
    golden=$(cat "$root/tests/golden/golden.expected")
    hash=$("${launch[@]}" "./$1.exe" "${@:2}" | tr -d '\r') || fail "$* failed"
    [[ $hash == "$golden" ]] || fail "$*: the hash is $hash, and not $golden"
}

command_cross() {
    local target other needs compile launch wanted=(cmake) building=() job
    for target in "$@"; do
        is_one_of "$target" "$all_targets" || bad_usage "there is no target named '$target'"
    done
    local targets=${*:-$all_targets}
    for target in $targets; do
        describe_target "$target"
        wanted+=("${needs[@]}")
    done
    require "${wanted[@]}"

    mkdir -p "$builds/cross"
    cd "$builds/cross" || exit
    rm -f ./*.exe ./*.tkw
    cmake -DOUT=. -P "$root/cmake/amalgamate.cmake"
    for target in $targets; do
        if ((${#building[@]} == jobs)); then
            wait "${building[0]}" || fail "a build failed"
            building=("${building[@]:1}")
        fi
        build_target "$target" &
        building+=($!)
    done
    for job in "${building[@]}"; do
        wait "$job" || fail "a build failed"
    done

    for target in $targets; do
        expect_golden "$target" 1
        expect_golden "$target" 8 save "$target.tkw"
        echo "$target: the golden hash on 1 and 8 threads"
    done
    for target in $targets; do
        for other in $targets; do
            expect_golden "$target" 2 load "$other.tkw"
        done
        echo "$target: the golden hash from each target's save"
    done
}
