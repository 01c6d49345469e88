# Writes the manual's reference. It goes after headers.awk.

function close_code() {
    if (code != "") page = page (prose == "" ? "" : prose "\n\n") "```c\n" code "```\n\n"
    code = ""
}

function add_code(text) {
    if (code != "" && after_break) code = code "\n"
    code = code text "\n"
    after_break = 0
}

# Indented lines are code already. In the rest, a name is put in backticks.
function marked_up(text,    lines, count, i, out) {
    count = split(text, lines, "\n")
    for (i = 1; i <= count; i++) {
        if (lines[i] ~ /^  [ A-Z]/ && (i == 1 || lines[i - 1] ~ /^$|^    /))
            sub(/^ ? ? ? ?/, "    ", lines[i])
        else
            lines[i] = with_names_quoted(lines[i])
        out = out (i > 1 ? "\n" : "") lines[i]
    }
    return out
}

function with_names_quoted(line,    parts, count, i, out) {
    count = split(line, parts, "`")
    for (i = 1; i <= count; i++) {
        if (i % 2) gsub(/(tkw|TKW)_[A-Za-z0-9_]+(\(([^()]|\([^()]*\))*\))?|<[a-z\/]+\.h>/, "`&`", parts[i])
        out = out (i > 1 ? "`" : "") parts[i]
    }
    return out
}

function on_header(name, comment,    anchor) {
    close_code()
    prose = ""
    anchor = name
    sub(/\./, "", anchor)
    contents = contents (contents == "" ? "" : " ·\n") "[" name "](#" anchor ")"
    page = page "## " name "\n\n" marked_up(comment) "\n\n"
}

function on_comment(text) {
    close_code()
    prose = marked_up(text)
    after_break = 0
}

function on_break() {
    if (prose == "" || code == "") {
        after_break = 1
    } else {
        close_code()
        prose = ""
    }
}

# One with a function's own name only checks that function's arguments.
function on_macro(name, parameters, body) {
    if (!(name in is_function)) add_code("#define " name (parameters == "" ? " " body : parameters))
}

function on_declaration(text,    start) {
    if (sub(/^TKW_API /, "", text)) {
        gsub(/\n        /, "\n", text)
        if (match(text, /[a-z0-9_]+\(/)) is_function[substr(text, RSTART, RLENGTH - 1)] = 1
    }
    sub(/^TKW_EXTERN_API\([A-Z0-9_()]+, /, "TKW_EXTERN(", text)
    if ((start = index(text, "\n    struct {")) && match(text, /\n    } private_;/))
        text = substr(text, 1, start - 1) substr(text, RSTART + RLENGTH)
    add_code(text)
}

END {
    close_code()
    sub(/\n\n$/, "", page)
    print "# Reference\n\n`./dev api` writes this page from the headers in `include/tickwork/`.\n"
    print contents "\n\n" page
}
