# shellcheck shell=bash disable=SC2154 # the variables come from the other parts
# Part of ./dev: `fuzz`.

fuzz_targets() {
    find "$root/fuzz" -maxdepth 1 -name '*.c' -exec basename {} .c \; | sort | paste -s -d ' ' -
}

# fuzz_one TARGET SECONDS. libFuzzer adds to the first folder, so the seeds stay as they are.
fuzz_one() {
    local folder=$builds/fuzz
    local arguments=(-max_total_time="$2" -timeout=20 -len_control=0 -artifact_prefix="$folder/$1-")
    arguments+=(-seed="${TICKWORK_FUZZ_SEED:-0}")
    [[ ! -f $root/fuzz/$1.dict ]] || arguments+=(-dict="$root/fuzz/$1.dict")
    arguments+=("$folder/corpus/$1")
    [[ ! -d $root/fuzz/corpus/$1 ]] || arguments+=("$root/fuzz/corpus/$1")

    mkdir -p "$folder/corpus/$1"
    say "fuzzing $1 for $2 s"
    if ! without_aslr "$folder/fuzz/fuzz_$1" "${arguments[@]}" &>"$folder/$1.log"; then
        tail -n 80 "$folder/$1.log" >&2
        fail "the $1 fuzzer found a fault; $folder has the input and $1.log"
    fi
    say "$(tail -n 1 "$folder/$1.log")"
}

command_fuzz() {
    local all names="" seconds=60 word running=() status=0
    all=$(fuzz_targets)
    for word in "$@"; do
        if [[ $word =~ ^[1-9][0-9]*$ ]]; then
            seconds=$word
        elif is_one_of "$word" "$all"; then
            names+=" $word"
        else
            bad_usage "'$word' is neither a number of seconds nor a fuzz target ($all)"
        fi
    done

    require clang libfuzzer cmake make "${module_needs[@]}"
    CC=clang CXX=clang++ configure_sanitized fuzz address,undefined,float-cast-overflow \
        -DTICKWORK_FUZZ=ON -DTICKWORK_TESTS=OFF -DTICKWORK_EXAMPLES=OFF
    export UBSAN_OPTIONS=print_stacktrace=1:${UBSAN_OPTIONS:-}
    for word in ${names:=$all}; do
        build fuzz "fuzz_$word"
    done
    for word in $names; do
        fuzz_one "$word" "$seconds" &
        running+=($!)
        ((${#running[@]} < jobs)) || {
            wait "${running[0]}" || status=1
            running=("${running[@]:1}")
        }
    done
    for word in ${running[@]+"${running[@]}"}; do
        wait "$word" || status=1
    done
    return "$status"
}
