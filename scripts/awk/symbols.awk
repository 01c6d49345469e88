# Checks what the libraries' object files link to. It reads "public: WORD" for each word and each
# descriptor of the public headers, and the lines of `nm -A -g -P`.
#
# Within a library, a folder of src/ may use only itself and those before it in `layers`. From
# another library, only a public name may be used.

BEGIN { for (i = split(layers, names); i > 0; i--) rank[names[i]] = i }

$1 == "public:" { public[$2] = 1; next }

{
    library = file = $1
    sub(/-static\.dir\/.*/, "", library)
    sub(/.*-static\.dir\//, "", file)
    split(file, path, "/")
    if ($3 == "U") {
        uses[++count] = library SUBSEP file SUBSEP path[2] SUBSEP $2
    } else {
        home[library, $2] = path[2]
        ours[$2] = 1
    }
}

function report(file, message) {
    sub(/\.o:$/, "", file)
    print file ": " message
    failed = 1
}

END {
    if (!count) report("symbols", "no object file was read")
    for (i = 1; i <= count; i++) {
        split(uses[i], use, SUBSEP)
        if ((use[1], use[4]) in home) {
            if (rank[home[use[1], use[4]]] > rank[use[3]])
                report(use[2], use[4] " is in " home[use[1], use[4]] ", which is built on " use[3])
        } else if (use[4] in ours && !(use[4] in public)) {
            report(use[2], use[4] " is private to another library")
        }
    }
    exit failed
}
