# Draws the benchmark's timings as an SVG, each peer's as a multiple of Tickwork's:
#
#   awk -f scripts/awk/chart.awk docs/benchmarks.md >docs/benchmarks.svg

function x_of(ratio) {
    ratio = ratio < 1 / 256 ? 1 / 256 : ratio > 256 ? 256 : ratio
    return int(left + (log(ratio) / log(2) + 8) * doubling + 0.5)
}

function text(x, y, anchor, words) {
    return "<text x=\"" x "\" y=\"" y "\" text-anchor=\"" anchor "\">" words "</text>\n"
}

function bar(y, ratio, colour,    x, middle) {
    x = x_of(ratio)
    middle = x_of(1)
    return "<rect x=\"" (x < middle ? x : middle) "\" y=\"" y "\" width=\"" \
        (x < middle ? middle - x : x - middle + 1) "\" height=\"7\" fill=\"" colour "\"/>\n"
}

BEGIN {
    FS = " *[|] *"
    left = 190; doubling = 34; top = 70; pitch = 19
    flecs = "#d9822b"; entt = "#2b6cb0"
}

$2 == "workload" { in_results = 1; next }
!/^\|/ { in_results = 0 }
in_results && $9 ~ /^[nu]s\// && $5 $6 != "" && $2 !~ /_(worst|after|snapshot|floor)$/ {
    y = top + pitch * rows++
    marks = marks text(left - 10, y + 11, "end", $2)
    if ($5 != "") marks = marks bar(y, $5 / $3, flecs)
    if ($6 != "") marks = marks bar(y + 8, $6 / $3, entt)
}

END {
    bottom = top + pitch * rows
    print "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"760\" height=\"" bottom + 12 "\"" \
        " font-family=\"sans-serif\" font-size=\"12\">"
    print "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>"
    printf "%s", text(10, 18, "start", "<tspan fill=\"" flecs "\">\342\226\240 flecs</tspan>'s and " \
        "<tspan fill=\"" entt "\">\342\226\240 EnTT</tspan>'s time as a multiple of Tickwork's")
    printf "%s", text(x_of(1) - 8, 42, "end", "\342\206\220 the peer is faster")
    printf "%s", text(x_of(1) + 8, 42, "start", "Tickwork is faster \342\206\222")
    for (power = -8; power <= 8; power += 2) {
        x = x_of(2 ^ power)
        print "<path d=\"M" x " " top - 4 "V" bottom "\" stroke=\"" (power ? "#ddd" : "#333") "\"/>"
        printf "%s", text(x, top - 9, "middle",
            power < 0 ? "1/" 2 ^ (-power) : 2 ^ power (power == 8 ? "+" : ""))
    }
    print marks "</svg>"
}
