# Reads the public headers. The program that is given after this one defines what is called:
#
#   on_header(name, comment)   on_comment(text)   on_break()
#   on_macro(name, parameters, body)   on_declaration(text)
#
# What is conditional, or has a name that ends in an underscore, is not API and is passed over.

function without_comments(text,    start, end) {
    while ((start = index(text, "/*"))) {
        end = index(substr(text, start), "*/")
        text = substr(text, 1, start - 1) (end ? substr(text, start + end + 1) : "")
    }
    return text
}

function squeezed(text) {
    gsub(/[ \n]+/, " ", text)
    gsub(/^ | $/, "", text)
    return text
}

function is_whole(text,    code) {
    code = squeezed(without_comments(text))
    return code ~ /;$/ && gsub(/[{]/, "{", code) == gsub(/[}]/, "}", code) &&
        gsub(/\/\*/, "&", text) == gsub(/\*\//, "&", text)
}

function next_line(    line) {
    if ((getline line) <= 0) {
        print FILENAME " ends in the middle of something" > "/dev/stderr"
        exit 1
    }
    return line
}

function read_comment(    text) {
    for (text = $0; text !~ /\*\/$/;) text = text "\n" next_line()
    gsub(/^\/\* ?|[ \n]*\*\/$/, "", text)
    gsub(/\n \* ?/, "\n", text)
    return text
}

function read_macro(    text, name, parameters) {
    for (text = $0; text ~ /\\$/;) text = substr(text, 1, length(text) - 1) next_line()
    match(text, /^#define [A-Za-z0-9_]+/)
    name = substr(text, 9, RLENGTH - 8)
    text = substr(text, RLENGTH + 1)
    parameters = text ~ /^\(/ ? substr(text, 1, index(text, ")")) : ""
    if (conditions == 1 && name !~ /_$|^TICKWORK_|^TKW_API$/)
        on_macro(name, parameters, squeezed(substr(text, length(parameters) + 1)))
}

function read_declaration(    text) {
    for (text = $0; !is_whole(text);) text = text "\n" next_line()
    if (text !~ /\n} [a-z_]+_;$/ && text !~ /^TKW_API [^(]*_\(/) on_declaration(text)
}

FNR == 1 {
    name = FILENAME
    sub(/.*\//, "", name)
    on_header(name, read_comment())
    next
}
/^#if/ { conditions++; next }
/^#endif/ { conditions--; next }
/^#define/ { read_macro(); next }
/^#/ || conditions > 1 || /^\/\* clang-format/ { next }
/^$/ { on_break(); next }
/^\/\*/ { on_comment(read_comment()); next }
{ read_declaration() }
