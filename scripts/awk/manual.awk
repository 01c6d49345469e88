# Turns the blocks of C in a page of the manual into one file of C. Definitions stay at file scope,
# and statements go into a function, where each block can use what the earlier ones declared.
# With -v language=cpp, it does the same for the blocks of C++.

BEGIN { if (language == "") language = "c" }

function emit(text) {
    if (at_file_scope) print text
    else statements = statements text "\n"
}

FNR == 1 {
    page = FILENAME
    gsub(/.*\/|\.md$/, "", page)
    gsub(/-/, "_", page)
    print "#define PAGE_" page "\n#include \"tests/manual/givens." (language == "c" ? "h" : "hpp") "\""
}
$0 == "```" language { in_block = 1; statements = statements "{\n"; closers = closers "}"; next }
/^```/ { in_block = 0 }
!in_block { next }
{
    if (!in_item) {
        at_file_scope = /^(#|static |typedef |enum |struct |namespace |using |TKW_(REFLECT|EXTERN|COMPONENT|DESCRIBE|TAG|RELATION))/ ||
            /^[a-z0-9_]+ \**[a-z0-9_]+\(/
        emit("#line " FNR " \"" FILENAME "\"")
    }
    emit($0)
    code = $0
    gsub(/"([^"\\]|\\.)*"|\/\*.*\*\/|\/\/.*/, "", code)
    depth += gsub(/[({]/, "&", code) - gsub(/[)}]/, "&", code)
    in_item = depth > 0 || code !~ /^#|^ *$|[;}] *$/
}
END { print "void statements(void);\nvoid statements(void)\n{\n" statements closers "}" }
