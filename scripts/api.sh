# shellcheck shell=bash disable=SC2154 # the variables come from the other parts
# Part of ./dev: what is generated from the public headers.

# from_headers PROGRAM: runs a program of scripts/awk/ on them.
from_headers() {
    local headers=() header
    for header in $(cd "$root/include/tickwork" && printf '%s\n' *.h | LC_ALL=C sort); do
        [[ $header =~ ^(macros|binding|dll|inline)\.h$ ]] || headers+=("$root/include/tickwork/$header")
    done
    awk -f "$root/scripts/awk/headers.awk" -f "$root/scripts/awk/$1.awk" "${headers[@]}"
}

# It only ever adds to the list, so that it cannot hide a break.
command_api() {
    (($# == 0)) || bad_usage "api takes no arguments"
    local list=$root/tests/api/api.txt promises
    from_headers reference >"$root/docs/reference.md"
    promises=$(from_headers api | cat - "$list" | LC_ALL=C sort -u)
    printf '%s\n' "$promises" >"$list"
}
