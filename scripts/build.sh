# shellcheck shell=bash
# Part of ./dev: configures and builds the folders under build/. Nothing here writes to stdout.

absolute() {
    case $1 in
    /*) printf '%s\n' "$1" ;;
    *) printf '%s\n' "$PWD/$1" ;;
    esac
}

builds=$(absolute "${TICKWORK_BUILD_DIR:-${root:?}/build}")
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

# CMake would take a relative entry from some other folder than the user's.
if [[ ${CMAKE_PREFIX_PATH:-} ]]; then
    CMAKE_PREFIX_PATH=$(tr : '\n' <<<"$CMAKE_PREFIX_PATH" | while read -r entry; do
        [[ -z $entry ]] || absolute "$entry"
    done | paste -s -d : -)
fi

say() {
    printf 'dev: %s\n' "$*" >&2
}

fail() {
    say "$*"
    exit 1
}

have() {
    command -v "$1" >/dev/null
}

# configure NAME CMAKE_ARG...
# CMake never rereads the environment or forgets a package, so a change starts the folder afresh.
configure() {
    local folder=$builds/$1 generator="Unix Makefiles" settings
    shift
    if have ninja; then generator=Ninja; fi
    settings=$(printf '%s\n' "$root" "$generator" "$@" "CC=${CC:-}" "CXX=${CXX:-}" \
        "CFLAGS=${CFLAGS:-}" "CXXFLAGS=${CXXFLAGS:-}" "LDFLAGS=${LDFLAGS:-}" \
        "CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:-}")
    if [[ $settings != "$(cat "$folder/settings" 2>/dev/null)" ]]; then
        rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
        mkdir -p "$folder"
    fi

    rm -f "$folder/settings"
    if ! cmake -S "$root" -B "$folder" -G "$generator" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@" \
        >"$folder/configure.log"; then
        fail "CMake could not configure $folder; see configure.log there"
    fi
    printf '%s\n' "$settings" >"$folder/settings"
}

# Everything, optimised by gcc with strict warnings, some of which need the optimiser. With
# TICKWORK_STRICT set, the tests and the benchmark use this build too, which spares CI two others.
configure_strict() {
    CC=gcc CXX=g++ configure strict -DTICKWORK_STRICT=ON -DTICKWORK_TESTS=ON -DTICKWORK_MODULES=ON \
        -DTICKWORK_BENCH=ON
}

# build NAME TARGET. It goes on after an error, so that one run shows them all.
build() {
    local options=(-k -s)
    if have ninja; then options=(-k 0); fi
    cmake --build "$builds/$1" --target "$2" --parallel "$jobs" -- "${options[@]}" >&2 ||
        fail "the $1 build failed"
}
