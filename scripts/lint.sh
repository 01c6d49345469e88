# shellcheck shell=bash disable=SC2154 # the variables come from the other parts
# Part of ./dev: `lint` and `format`. Each check is a function that runs in the checkout's root.

all_checks="format shell layers macros headers manual web gcc symbols mingw tidy"

# A folder of src/ may use only itself and those before it.
core_layers="base fields world state time schedule services relations pairs search prefabs events action persist"
core_layers+=" transfer effects assembly"
layers="$core_layers json scene 2d tiled sdl audio inspect net mpi"

# sources EXTENSION...
sources() {
    local folder extension
    for folder in apps bench examples fuzz include src tests; do
        [[ -d $folder ]] || continue
        for extension in "$@"; do
            find "$folder" -name "*.$extension"
        done
    done | sort
}

# The first program keeps its own compact layout, which fits on a page.
run_clang_format() {
    sources c h cpp hpp | grep -vx examples/first_program.c | xargs "$clang_format" "$@"
}

lint_format() {
    run_clang_format --dry-run --Werror || fail "run ./dev format"
}

lint_shell() {
    shellcheck --external-sources dev .ci/run scripts/*.sh tests/*/*.sh
}

lint_layers() {
    # shellcheck disable=SC2016 # the dollars are for awk
    sources c h | grep ^src/ | xargs awk -v layers="$layers" '
        function report(message) { print FILENAME ":" FNR ": " message; failed = 1 }
        BEGIN { for (i = split(layers, names); i > 0; i--) rank[names[i]] = i }
        FNR == 1 {
            split(FILENAME, path, "/")
            own = path[2]
            if (!(own in rank)) report("its folder is not among the layers in scripts/lint.sh")
        }
        /^[ \t]*#[ \t]*include/ && (own in rank) {
            split($0, quoted, /["<>]/)
            split(quoted[2], path, "/")
            if (quoted[2] ~ /\.\.\//) report("write the path from src/, as in \"base/pool.h\"")
            else if ((path[1] in rank) && rank[path[1]] > rank[own])
                report(own " may not include from " path[1] ", which is built on it")
        }
        END { exit failed }'
}

# macros_are_used EXTENSION USER: each public macro of those headers is in that file.
macros_are_used() {
    local user=$2 words macro status=0
    # gcc drops the comments and expands nothing. Neither they nor strings count as a use.
    words=$(gcc -x c -w -fpreprocessed -dD -E -P "$user" | sed 's/"[^"]*"//g' | tr -cs '[:alnum:]_' '\n')
    for macro in $(sources "$1" | grep ^include/ |
        xargs sed -n 's/^ *# *define  *\([[:alnum:]_]*\).*/\1/p' | sort -u); do
        if [[ $macro != *_ && $macro != TICKWORK_*_H* ]] && ! grep -qx "$macro" <<<"$words"; then
            say "$macro is public: use it in $user, or end its name with an underscore"
            status=1
        fi
    done
    return "$status"
}

lint_macros() {
    macros_are_used h tests/macros/macros.c
    macros_are_used hpp tests/cpp/test_values.cpp
}

lint_headers() {
    local header program status=0 flags=(-Iinclude -Wall -Wextra -pedantic -Werror -fsyntax-only)
    for header in $(sources h | grep ^include/); do
        # Twice, to try its guard. The typedef is there because C forbids an empty file.
        program=$(printf '#include <%s>\n' "${header#include/}" "${header#include/}")
        program+=$'\ntypedef int not_empty;'
        gcc -x c -std=c11 "${flags[@]}" - <<<"$program" || status=1
        g++ -x c++ -std=c++17 "${flags[@]}" - <<<"$program" || status=1
    done
    # The headers' inline functions must not clash with what a program has declared before them.
    program=$'extern int cursor, count, entity, key, value, world;\n#include <tickwork/tickwork.h>'
    gcc -x c -std=c11 -Wshadow "${flags[@]}" - <<<"$program" || status=1
    g++ -x c++ -std=c++20 -fno-exceptions -fno-rtti "${flags[@]}" examples/typed.cpp || status=1
    from_headers comments || status=1
    return "$status"
}

lint_manual() {
    local page status=0 flags=(-std=c11 -I. -Iinclude -Wall -Wextra -pedantic -Werror -Wno-unused
        -Wno-unused-parameter -Wno-missing-field-initializers -fsyntax-only)
    for page in docs/*.md; do
        [[ $page != docs/reference.md ]] || continue
        awk -f scripts/awk/manual.awk "$page" | gcc -x c "${flags[@]}" - || status=1
    done
    grep -lx '```cpp' docs/*.md | while read -r page; do
        awk -v language=cpp -f scripts/awk/manual.awk "$page" |
            g++ -x c++ -std=c++17 "${flags[@]:1}" - || exit
    done || status=1
    awk '/^```/ { inside = $0 == "```c"; next } inside' docs/tutorial.md |
        diff -B - examples/tutorial.c || fail "docs/tutorial.md differs from its example"
    if awk '/^```/ { inside = $0 == "```c"; next } inside' docs/recipes.md |
        grep -vxFf <(cat examples/recipes/*.c); then
        fail "those lines of docs/recipes.md are in none of examples/recipes"
    fi
    from_headers reference | cmp -s - docs/reference.md || fail "run ./dev api"
    return "$status"
}

lint_web() {
    local tools=$web_tools/node_modules/.bin
    require_web_tools
    "$tools/tsc" --checkJs --project "$web_tools"
    "$tools/eslint" --max-warnings 0 --config "$web_tools/eslint.config.mjs" \
        src/inspect/page tests/inspect/browser tests/cross examples/web
}

lint_gcc() {
    configure_strict
    build strict all
}

# Includes alone cannot show a call upward, as any file can declare any function.
lint_symbols() {
    local folder=$builds/strict object source
    lint_gcc
    {
        cat include/tickwork/*.h | tr -cs '[:alnum:]_' '\n' | sed 's/^/public: /'
        sed -n 's/^TKW_EXTERN_API(.*, \(.*\));/public: tkw_type_of_\1/p' include/tickwork/*.h
        find "$folder"/CMakeFiles/tickwork*-static.dir -name '*.o' | while read -r object; do
            source=${object#*-static.dir/}
            [[ ! -f ${source%.o} ]] || nm -A -g -P "$object"
        done
    } | awk -v layers="$layers" -f scripts/awk/symbols.awk
}

lint_mingw() {
    local folder=$builds/lint-mingw
    local flags=(-Iinclude -Wall -Wextra -pedantic -Werror -L"$folder" -ltickwork)
    CC=$mingw-gcc CXX=$mingw-g++ CMAKE_PREFIX_PATH='' configure lint-mingw \
        -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG= \
        -DTICKWORK_STRICT=ON -DTICKWORK_TESTS=OFF -DTICKWORK_MODULES=OFF
    build lint-mingw all
    "$mingw-gcc" -std=c11 tests/macros/macros.c "${flags[@]}" -o "$folder/macros_c.exe"
    "$mingw-g++" -std=c++17 tests/macros/macros.cpp "${flags[@]}" -o "$folder/macros_cpp.exe"
}

# Prints clang-tidy's arguments, one run to a line.
tidy_runs() {
    local file database=$builds/lint-clang/compile_commands.json
    for file in $(sources c); do
        if [[ $file == bench/subjects/flecs/* ]] && ! grep -qF "/$file\"" "$database"; then
            say "skipping $file: flecs is not installed"
            continue
        fi
        echo "$file"
        if [[ $file == src/* ]] && grep -qw _WIN32 "$file"; then
            echo "$file -- --target=$mingw -std=c11 -Iinclude -Isrc"
        fi
    done
    echo examples/typed.cpp # for the C++ headers
}

# It also reports clang's strict warnings, and sees the code with its assertions.
lint_tidy() {
    CC=clang CXX=clang++ configure lint-clang -DCMAKE_BUILD_TYPE=Debug -DTICKWORK_STRICT=ON \
        -DTICKWORK_TESTS=ON -DTICKWORK_MODULES=ON -DTICKWORK_BENCH=ON -DTICKWORK_INSTALL=OFF
    # Each run's report is held back until it ends, so that two never interleave.
    # shellcheck disable=SC2016 # the inner shell expands these
    tidy_runs | xargs -L 1 -P "$jobs" bash -c \
        'report=$("$@" 2>&1) || { grep -v " generated\.$" <<<"$report"; exit 1; }' \
        tidy "$clang_tidy" --quiet -p "$builds/lint-clang"
}

command_lint() {
    local check checks=${*:-$all_checks} needs=() failed="" status
    for check in "$@"; do
        is_one_of "$check" "$all_checks" || bad_usage "there is no check named '$check'"
    done
    for check in $checks; do
        case $check in
        format) needs+=(clang-format) ;;
        shell) needs+=(shellcheck) ;;
        macros | headers | manual) needs+=(gcc) ;;
        gcc | symbols) needs+=(gcc cmake make cmocka pkg-config "${module_needs[@]}") ;;
        mingw) needs+=(mingw cmake make) ;;
        tidy) needs+=(clang-tidy clang mingw cmake make cmocka "${module_needs[@]}") ;;
        esac
    done
    ((${#needs[@]} == 0)) || require "${needs[@]}"

    cd "$root" || exit
    for check in $checks; do
        say "lint $check"
        # Not `if` or `||`, inside which bash would ignore a command that fails mid-check.
        set +e
        (
            set -e
            "lint_$check"
        )
        status=$?
        set -e
        ((status == 0)) || failed+=" $check"
    done
    [[ -z $failed ]] || fail "lint failed:$failed"
    say "lint passed"
}

command_format() {
    (($# == 0)) || bad_usage "format takes no arguments"
    require clang-format
    cd "$root" || exit
    run_clang_format -i
}
