# Lists the public API, one promise to a line. It goes after headers.awk.
#
# A member or a constant comes with its place, so that only one added at the end leaves the others'
# lines alone. Parameters come without their names, which are no promise.

function unnamed(text,    out, before) {
    while (match(text, /[A-Za-z0-9_]+(\[[A-Za-z0-9_]*\])?[,)]/)) {
        before = substr(text, 1, RSTART - 1)
        if (before ~ /[^,] $|[^(]\*$/) {
            sub(/ $/, "", before)
            out = out before substr(text, RSTART + RLENGTH - 1, 1)
        } else {
            out = out substr(text, 1, RSTART + RLENGTH - 1)
        }
        text = substr(text, RSTART + RLENGTH)
    }
    return out text
}

function promise(text) { print header ": " text }

function list_members(name, body,    statements, count, i, pieces, many, j, base, place) {
    sub(/struct [{].*[}] private_;/, "", body)
    gsub(/TKW_ALIGNAS_\([0-9]+\) /, "", body)
    count = split(body, statements, ";")
    for (i = 1; i < count; i++) {
        if (statements[i] ~ /\(/) {
            promise(name " member " ++place ": " unnamed(squeezed(statements[i])))
            continue
        }
        many = split(squeezed(statements[i]), pieces, ", ")
        base = pieces[1]
        sub(/[*]*[A-Za-z0-9_]+(\[.*\])?$/, "", base)
        for (j = 1; j <= many; j++)
            promise(name " member " ++place ": " (j > 1 ? base : "") pieces[j])
    }
}

# One that is given its value can go anywhere. One that counts the others changes when they grow.
function list_constants(name, body,    constants, count, i) {
    count = split(body, constants, ",")
    for (i = 1; i <= count; i++) {
        constants[i] = squeezed(constants[i])
        if (constants[i] ~ /_$|^$/) continue
        promise(name " constant" (constants[i] ~ /=/ ? "" : " " i) ": " constants[i])
    }
}

function on_header(name, comment) { header = name }
function on_comment(text) {}
function on_break() {}

function on_macro(name, parameters, body) {
    gsub(/[A-Za-z_0-9]+/, "_", parameters)
    promise("#define " name parameters)
}

function on_declaration(text,    start, head, body) {
    text = squeezed(without_comments(text))
    sub(/^TKW_API /, "", text)
    sub(/^TKW_EXTERN_API\([A-Z0-9_()]+, /, "type description of (", text)
    if (!(start = index(text, "{"))) {
        promise(text ~ /^type description/ ? text : unnamed(text))
        return
    }
    head = squeezed(substr(text, 1, start - 1))
    sub(/^typedef /, "", head)
    body = substr(text, start + 1)
    sub(/[}][^}]*$/, "", body)
    if (head ~ /^enum/) list_constants(head, body)
    else list_members(head, body)
}
