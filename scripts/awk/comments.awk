# Fails for a public function that has no comment of its own directly above it, or whose comment
# does not say what it does in a batch. It goes after headers.awk.

function complain(name, fault) {
    print "include/tickwork/" header ": " name " " fault > "/dev/stderr"
    failed = 1
}

# `above` is the comment that has just ended. Anything that follows a comment uses it up.
function on_header(name, comment) {
    header = name
    above = ""
}

function on_comment(text) {
    above = text
    above_ends = FNR
}

function on_break() { above = "" }

function on_macro(name, parameters, body) { above = "" }

# The lines are counted because headers.awk passes over private declarations without a call.
function on_declaration(text,    name, lines) {
    if (text ~ /^TKW_API / && match(text, /[a-z0-9_]+\(/)) {
        name = substr(text, RSTART, RLENGTH - 1)
        if (above == "" || above_ends != FNR - split(text, lines, "\n"))
            complain(name, "needs a comment of its own, directly above it")
        else if (tolower(squeezed(above)) !~ /in a batch: (allowed|queued|refused)/)
            complain(name, "needs \"In a batch: allowed\", \"queued\" or \"refused\" in its comment")
    }
    above = ""
}

END { if (failed) exit 1 }
