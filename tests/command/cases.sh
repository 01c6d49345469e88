#!/usr/bin/env bash
# Uses the command as a person would: cases.sh CASE COMMAND COMMAND_WITHOUT_SDL OTHER_PROGRAM
set -euo pipefail

root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
tickwork=$2 without_sdl=$3 other_program=$4 scenes=$root/scenes
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

fail() {
    echo "$1" >&2
    tail -n 40 out err >&2
    exit 1
}

# exits STATUS ARG...: leaves what was printed in the files out and err.
exits() {
    local status=0
    "$tickwork" "${@:2}" >out 2>err || status=$?
    ((status == $1)) || fail "status $status, not $1, from: tickwork ${*:2}"
}

runs() {
    exits 0 run --headless "$@"
}

# has FILE TEXT...
has() {
    local text
    for text in "${@:2}"; do
        grep -qF -- "$text" "$1" || fail "$1 lacks: $text"
    done
}

# refuses STATUS TEXT ARG...
refuses() {
    exits "$1" "${@:3}"
    has err "$2"
    [[ ! -s out ]] || fail "a failure printed to stdout"
}

# field_is ENTITY COMPONENT FIELD VALUE, in the dump in out. An entity that has gone has "".
field_is() {
    local value
    value=$(sed -n "/\"name\": \"$1\"/,/^    }/s/.*\"$2\": .*[{ ]\"$3\": \([^,} ]*\).*/\1/p" out)
    [[ $value == "$4" ]] || fail "$1 has $2.$3 = '$value', not '$4'"
}

# prints LINE...: out has exactly these.
prints() {
    diff <(printf '%s\n' "$@") out >&2 || fail "the output is not as expected"
}

# differs_by CHANGE LINE...: what diff says of that change to the other program's save.
differs_by() {
    "$other_program" a.tkw
    "$other_program" b.tkw "$1"
    exits 1 diff a.tkw b.tkw
    prints "${@:2}"
}

copy_stage() {
    mkdir "$1"
    cp "$root"/tests/2d/data/{stage.json,lamp_hash.json,lamp.png} "$1"
}

case_falling_stones_have_their_known_speeds_and_heights() {
    local step speeds=(0 5 10 12 12) heights=(0 2.5 7.5 13.5 19.5) brief=(0 0 0 "" "") label=(1 1 1 "" "")
    for step in 0 1 2 3 4; do
        runs "$scenes/falling.json" --steps "$step" --dt 0.5 --dump -
        field_is dropped RigidBody2D vy "${speeds[step]}"
        field_is dropped Transform2D y "${heights[step]}"
        field_is thrown RigidBody2D vy $((5 * step - 20))
        field_is brief Transform2D x "${brief[step]}"
        field_is label Transform2D x "${label[step]}"
    done
}

case_the_guard_patrols_and_is_gone() {
    runs "$scenes/patrol.json" --steps 4 --dt 500ms --dump -
    field_is guard Transform2D x 50
    runs "$scenes/patrol.json" --steps=7 --dt="1/2 s" --dump=-
    field_is guard Transform2D x 100
    field_is guard Transform2D y 20
    runs "$scenes/patrol.json" --steps 8 --dt 0.5 --dump -
    field_is guard Transform2D y 40
    runs "$scenes/patrol.json" --steps 9 --dt 0.5 --dump -
    field_is guard Transform2D y ""
}

case_a_dump_loads_and_dumps_the_same() {
    local scene
    for scene in "$scenes"/*.json; do
        runs "$scene" --steps 3 --dt 0.4 --dump first.json
        runs - --dump second.json <first.json
        cmp first.json second.json
    done
}

# The orrery spawns a prefab after the save.
case_a_save_goes_on_as_an_unbroken_run_on_any_threads() {
    local scene
    for scene in "$scenes"/*.json; do
        cp "$scene" scene.json
        runs scene.json --steps 8 --dt 0.5 --dump - --hash
        mv out unbroken
        tail -n 1 unbroken | grep -qx '[0-9a-f]\{16\}' || fail "the last line is not a hash"
        runs scene.json --steps 2 --dt 0.5 --save slot.tkw --hash
        ! grep -qFf out unbroken || fail "the hash does not change"
        rm scene.json
        runs slot.tkw --steps 1 --dt 0.5 --save slot.tkw
        runs slot.tkw --steps 5 --dt 0.5 --threads 2 --dump - --hash
        cmp unbroken out
    done
}

case_a_save_finds_images_beside_its_scene_or_else_beside_itself() {
    copy_stage art
    runs art/stage.json --steps 20 --png unbroken.png
    has unbroken.png IHDR
    runs art/stage.json --steps 5 --save slot.tkw
    runs slot.tkw --steps 15 --png resumed.png
    cmp unbroken.png resumed.png
    mv art moved
    refuses 1 lamp_hash.json check slot.tkw
    mv slot.tkw moved
    runs moved/slot.tkw --steps 15 --png moved.png
    cmp unbroken.png moved.png
}

case_check_says_what_a_file_holds() {
    exits 0 check "$scenes/falling.json"
    has out "a scene of 4 entities and 1 prefab"
    runs "$scenes/patrol.json" --steps 90 --save slot.tkw
    [[ ! -s out && ! -s err ]] || fail "a good run is not silent"
    exits 0 check slot.tkw
    has out "a save of 1 entity and 0 prefabs, at 1.5 s"
}

case_help_and_version_go_to_stdout() {
    exits 0 run --help
    has out "usage: tickwork run FILE" --headless --steps --dt --threads --dump --save --png --hash
    exits 0 --version
    grep -qx 'tickwork [0-9]*\.[0-9]*\.[0-9]*' out
}

case_bad_usage_is_explained_with_status_2() {
    refuses 2 "name a command"
    refuses 2 'no command "walk"' walk a.json
    refuses 2 "name a scene, a map or a save" run --headless
    refuses 2 "give one file" run a.json b.json
    refuses 2 'no option "--step"' run a.json --step=3
    refuses 2 '--hash is for "run"' check a.json --hash
    refuses 2 "--hash takes no value" run a.json --hash=1
    refuses 2 "--steps needs a value" run a.json --steps
    refuses 2 "--save needs a value" run a.json --save --hash
    refuses 2 "only --dump takes" run a.json --png -
    refuses 2 "two outputs" run a.json --save b --dump b
    refuses 2 "end of time" run a.json --steps 1000000 --dt 1d
    local bad
    for bad in --steps={-1,1.5,9x,99999999999999999999} --dt={0,-1,never,nan,5kg} --threads={0,257}; do
        refuses 2 "${bad%=*} takes" run a.json "$bad"
    done
}

case_two_outputs_to_one_file_are_refused_however_it_is_spelt() {
    local other run=(run "$scenes/falling.json" --headless)
    mkdir sub
    ln -s . here
    ln -s ../a sub/link
    for other in ./a sub/../a "$PWD/a" here/a sub/link; do
        refuses 2 "two outputs" "${run[@]}" --save a --dump "$other"
        [[ ! -e a ]] || fail "a refusal wrote a file"
    done
    runs "$scenes/falling.json" --save a --dump sub/a
    cp a before
    for other in ./a here/a sub/link; do
        refuses 2 "two outputs" "${run[@]}" --png "$other" --save a
    done
    cmp a before || fail "the save was overwritten"
    refuses 2 "two outputs" "${run[@]}" --save out --dump -
}

case_a_bad_file_is_named_with_its_cause_and_status_1() {
    refuses 1 "none.json: cannot read it" check none.json
    refuses 1 ".: cannot read it" check .
    : >empty.json
    refuses 1 empty.json check empty.json
    sed s/terminal_y/terminal_z/ "$scenes/falling.json" >typo.json
    refuses 1 "typo.json:8:" run typo.json --headless --hash
    has err terminal_z

    runs "$scenes/falling.json" --save slot.tkw
    head -c 200 slot.tkw >short.tkw
    refuses 1 "short.tkw: " run short.tkw --headless --save slot.tkw
    has err "cut short"
    exits 0 check slot.tkw

    copy_stage art
    head -c 60 "$root/tests/2d/data/lamp.png" >art/lamp.png
    refuses 1 "art/lamp.png: the PNG is damaged" check art/stage.json
}

case_a_run_that_cannot_finish_has_status_1() {
    refuses 1 "make its folder" run "$scenes/falling.json" --headless --save none/slot.tkw
    refuses 1 "that is a folder" run "$scenes/falling.json" --headless --png .
    echo '{"tickwork": 1}' >idle.json
    runs idle.json --steps 1 --dt 150000d --save old.tkw
    refuses 1 "failed in step 1" run old.tkw --headless --steps 1 --dt 150000d --save new.tkw
    [[ ! -e new.tkw ]] || fail "a failed run was saved"
}

case_a_terminal_shows_progress_and_an_interrupted_run_is_saved() {
    script --version 2>/dev/null | grep -q util-linux || exit 77
    mkfifo keys
    local try status=0 line="run '$scenes/falling.json' --headless --steps 100000000000 --save slot.tkw"
    script -qfec "exec '$tickwork' $line" /dev/null <keys >out 2>err &
    exec 3>keys
    for ((try = 0; try < 600; try++)); do
        ! grep -q "s left" out || break
        sleep 0.1
    done
    printf '\003' >&3
    wait $! || status=$?
    ((status == 130)) || fail "status $status"
    has out "of 100000000000 (0%)" "interrupted after"
    exits 0 check slot.tkw
}

case_with_no_sdl_it_suggests_headless() {
    tickwork=$without_sdl
    refuses 1 "built without SDL" run "$scenes/falling.json"
    has err --headless
    runs "$scenes/falling.json" --steps 1 --dt 0.5 --dump -
    field_is dropped RigidBody2D vy 5
}

# shellcheck disable=SC2016 # a search's variables begin with $
case_query_shows_variables_and_the_fields_that_it_names() {
    "$other_program" a.tkw
    exits 0 query a.tkw 'Likes($a, $b), ChildOf($c, $a), Opaque($c), !Health($c)'
    prints '$a   $b   $c          Likes($a, $b).amount  Opaque($c)' \
        'Ada  Ben  Ada/turret  3                     "01000000"'
    exits 0 query a.tkw 'Health.points == 10, ?Allied($this, $ally)' --json
    prints '[' '  {"$this": "Ada", "$ally": null, "Health.points": 10, "Health.marks": [1, 18446744073709551615], "Health.motto": "onward"}' ']'
    exits 0 query a.tkw 'Health.points < 0' --json
    prints '[]'
    exits 0 query a.tkw 'Health.points < 0' --disabled
    has out Wreck
    exits 0 query a.tkw 'Ship(Ben)'
    prints holds true
    exits 0 query - 'RigidBody2D.vy < 0' <"$scenes/falling.json"
    has out RigidBody2D.vx thrown
}

case_query_names_a_mistake_in_the_search() {
    "$other_program" a.tkw
    refuses 2 "column 7" query a.tkw 'Ship, Helth'
    has err 'did you mean "Health"'
    refuses 2 "give a search" query a.tkw
    refuses 2 "single quotes" query a.tkw Ship, Health
    refuses 2 '--json is for "query"' dump a.tkw --json
    refuses 1 "cannot read it" query absent.tkw Ship
}

case_text_from_a_save_cannot_steer_the_terminal() {
    "$other_program" a.tkw
    "$other_program" b.tkw plain
    exits 0 query a.tkw Health
    has out '\u001b]0;"\u000a\u009b\xff' '"\u001b[2J"'
    cat out >all
    exits 0 query a.tkw Health --json
    has out $'"\\u001B]0;\\"\\n\\u009b\xef\xbf\xbd"'
    cat out >>all
    exits 1 diff a.tkw b.tkw
    cat out >>all
    refuses 1 "not UTF-8" dump a.tkw
    cat err >>all
    ! LC_ALL=C grep -q $'[\033\x9b\xff]' all || fail "a control character was printed"
}

case_diff_names_entities_components_fields_and_pairs() {
    differs_by field '~ Ada: Health.points: 10 -> 7'
    differs_by item '~ Ben: Health.marks[1]: 0 -> 1'
    differs_by opaque '~ Ada/turret: Opaque: "01000000" -> "02000000"'
    differs_by tag '- Ben: Ship'
    differs_by group '+ Ben: group: scouts'
    differs_by entity '+ Cy'
    differs_by pair '~ Likes(Ada, Ben).amount: 3 -> 4'
    differs_by ally '+ Allied(Ada, Ben)'
    differs_by handles '~ the handles that will be issued next differ'
}

case_diff_compares_the_parts_that_it_cannot_run() {
    local change
    differs_by service '~ part tkw.service/Purse: Purse.amount: 100 -> 101'
    differs_by state '~ part tkw.state/thrift: Savings.amount: 0 -> 1'
    differs_by part '~ part weather: 4 bytes -> 4 other bytes'
    for change in timer action; do
        "$other_program" b.tkw $change
        exits 1 diff a.tkw b.tkw
        has out "~ part tkw.${change}s: "
    done
}

case_diff_exits_as_the_usual_one_does() {
    local old=$root/tests/formats/save_v1.tkw
    exits 0 diff "$old" "$old"
    [[ ! -s out ]] || fail "equal saves printed something"
    runs "$scenes/orrery.json" --save start.tkw
    exits 0 diff - start.tkw <"$scenes/orrery.json"
    runs start.tkw --steps 2 --dt 0.5 --save later.tkw
    exits 1 diff "$scenes/orrery.json" later.tkw
    has out "~ steps: 0 -> 2" "~ time: 0 s -> 1 s"
    head -c 300 "$old" >short.tkw
    refuses 2 "cut short" diff "$old" short.tkw
    refuses 2 "cannot read it" diff absent.tkw "$old"
    refuses 2 "name a second" diff "$old"
    refuses 2 "only one of the two" diff - -
}

case_dump_and_parts_show_another_programs_save() {
    local old=$root/tests/formats/save_v1.tkw
    exits 0 dump "$old"
    field_is hero V1Count value 650
    has err "tickwork parts"
    exits 0 parts "$old" --json
    has out '{"part": "weather", "bytes": 4, "state": "kept", "value": null}' \
        '{"part": "tkw.service/V1Bank/main", "bytes": 8, "state": "loaded", "value": {"value": 77}}'
    refuses 1 "which this program lacks" check "$old"

    runs "$scenes/orrery.json" --steps 3 --save own.tkw --dump own.json
    exits 0 dump own.tkw
    cmp own.json out
    [[ ! -s err ]] || fail "the command's own save has a part that it cannot run"
}

case_declared_types_last_through_saves_and_dumps() {
    cat >own.json <<'SCENE'
{"tickwork": 1,
 "types": {"components": {"Mood": {"fields": {"level": "i32"}}}, "relations": {"Likes": {}}},
 "entities": [{"name": "ada", "components": {"Mood": {"level": 7}}, "pairs": {"Likes": "ben"}},
              {"name": "ben"}]}
SCENE
    runs own.json --steps 1 --save first.tkw
    runs first.tkw --steps 1 --dump again.json
    exits 0 query again.json "Mood.level == 7, Likes(\$this, ben)"
    has out ada
    exits 0 dump "$root/tests/formats/save_v1.tkw"
    mv out old.json
    exits 0 query old.json "V1Count.value == 650"
    has out hero
}

case_a_map_is_checked_drawn_run_and_saved() {
    local maps=$root/tests/tiled/data
    "$tickwork" check "$maps/room.tmx" >out 2>err || ! grep -q 'without tickwork-tiled' err || exit 77
    has out "a map of 11 entities"
    exits 0 draw "$maps/room.tmx" xml.png
    exits 0 draw "$maps/room.tmj" json.png
    cmp xml.png json.png
    cmp <(head -c 26 xml.png) <(head -c 26 "$maps/room.png") # the size, and that it has alpha
    exits 0 query "$maps/room.tmx" "TileLayer2D, TiledObject"
    has out Ground Posts

    runs "$maps/room.tmx" --steps 9 --png whole.png
    runs "$maps/room.tmx" --steps 4 --save half.tkw
    runs half.tkw --steps 5 --png resumed.png
    cmp whole.png resumed.png

    cp -r "$maps" level
    echo '{"tickwork": 1, "prefabs": {"Chest": {"components": {"Lifetime": {"span": 1}}}},
        "entities": [{"components": {"TiledMap": {"path": "room.tmx"}}}]}' >level/scene.json
    runs level/scene.json --save scene.tkw
    exits 0 check scene.tkw
    exits 0 query scene.tkw Lifetime
    has out first

    echo '{"tickwork": 1, "entities": [{"components": {"TiledMap": {"path": "room.tmx"}}},
        {"name": "ball", "components": {"Transform2D": {"x": 4, "y": -20}, "RigidBody2D": {"vy": 99},
         "Collider2D": {"radius": 2}, "SolidBody2D": {"kind": "moving"}}}]}' >level/drop.json
    runs level/drop.json --steps 5 --save drop.tkw
    runs drop.tkw --steps 60 --save drop.tkw
    exits 0 query drop.tkw "SolidBody2D, Transform2D.y > -3, Transform2D.y < -1"
    has out ball

    echo '<map width="1" height="1" tilewidth="8" tileheight="8"><objectgroup>
        <object x="-9" width="18" height="9"><properties><property name="solid" value="true"/></properties></object>
        <object name="ball" y="-20"><properties><property name="Collider2D.radius" value="2"/>
        <property name="RigidBody2D.vy" value="99"/><property name="SolidBody2D.kind" value="moving"/>
        </properties></object></objectgroup></map>' >level/ball.tmx
    echo '{"tickwork": 1, "entities": [{"components": {"TiledMap": {"path": "ball.tmx"}}}]}' >level/ball.json
    runs level/ball.json --steps 60 --save ball.tkw
    exits 0 query ball.tkw "SolidBody2D, Transform2D.y > -3, Transform2D.y < -1"
    has out ball

    refuses 2 "name the PNG file" draw level/room.tmx
    refuses 2 "would replace" draw level/room.tmx level/../level/room.tmx
    refuses 1 "has no map" draw "$scenes/orrery.json" none.png
    rm level/sets/post.png
    refuses 1 post.png check level/room.tmx
    rm level/room.tmx
    refuses 1 "cannot read the map" check level/scene.json
}

case_a_scene_that_waits_for_a_contact_gets_one_and_so_does_its_save() {
    echo '{"tickwork": 1, "entities": [{"components": {"Transform2D": {"x": 20}, "Collider2D": {"radius": 2}}},
        {"name": "dart", "components": {"Transform2D": {}, "RigidBody2D": {"vx": 60}, "Collider2D": {"radius": 2, "seeks": 1}},
         "actions": [{"serial": [{"wait_event": "ContactBegin2D"}, {"destroy": true}]}]}]}' >dart.json
    runs dart.json --steps 5 --save dart.tkw
    exits 0 query dart.tkw RigidBody2D
    has out dart
    runs dart.tkw --steps 30 --dump -
    ! grep -q '"dart"' out || fail "the dart has met nothing"

    sed 's/ContactBegin2D/Contact\\u0042egin2D/' dart.json >escaped.json
    runs escaped.json --steps 35 --dump -
    ! grep -q '"dart"' out || fail "the dart waits for an event that is spelt with an escape"
}

case_the_save_of_a_multiplayer_game_opens() {
    "$other_program" alone.tkw
    "$other_program" session.tkw player
    exits 0 query session.tkw "Player.number == 2"
    has out Ben true
    exits 1 diff alone.tkw session.tkw
    has out "+ Ben: Player" "+ part tkw.service/tkw.Players"
}

case_odd_names_do_not_hide_a_field() {
    "$other_program" post.tkw post
    "$other_program" moved.tkw moved
    exits 0 query post.tkw "Post.at.x == 4"
    has out Post.at.y '["Ada", {"index": 3, "generation": 1}]'
    exits 0 diff post.tkw post.tkw
    exits 1 diff post.tkw moved.tkw
    prints "~ Ben: Post.at.y: 0 -> 1"
}

case_each_path_that_is_printed_leads_to_its_entity() {
    cat >tree.json <<'SCENE'
{"tickwork": 1, "entities": [
 {"name": ".a/b"}, {"parent": ".a/b", "role": "wheel", "id": 1}, {"parent": ".a/b", "role": "gun"},
 {"parent": ".a/b"}, {"parent": ".a/b", "role": "wheel", "name": "gun"},
 {"parent": ".a/b", "role": "wheel"}, {"parent": 1, "role": "x[0]"}, {"parent": 1, "role": "x[0]"}]}
SCENE
    exits 0 query tree.json "ChildOf(\$this, _)"
    local path paths=('\.a\/b/wheel' '\.a\/b/[1]' '\.a\/b/[2]' gun '\.a\/b/wheel[2]'
        '\.a\/b/wheel/x\[0]' '\.a\/b/wheel/x\[0][1]')
    prints "\$this" "${paths[@]}"
    for path in "${paths[@]}"; do
        exits 0 query tree.json "\$this == \"${path//\\/\\\\}\""
        prints "\$this" "$path"
    done
}

# At a cost that grew with the square of either, this would run out of time.
case_wide_and_deep_trees_are_printed_quickly() {
    awk 'BEGIN {
        print "{\"tickwork\": 1, \"entities\": [{\"name\": \"root\", \"id\": 0}"
        for (i = 1; i <= 50000; i++) print ", {\"parent\": 0, \"role\": \"leaf\"}"
        for (i = 1; i <= 20000; i++) print ", {\"id\": " i ", \"parent\": " i - 1 "}"
        print "]}"
    }' >tree.json
    exits 0 query tree.json "ChildOf(\$this, _)"
    has out "root/leaf[49999]" "root/[50000]/[0]" 70001v
}

# Mesa keeps memory to the end.
case_with_no_display_it_suggests_headless() {
    [[ $(uname) == Linux ]] || exit 77
    unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER
    XDG_RUNTIME_DIR=$folder LSAN_OPTIONS=detect_leaks=0 refuses 1 "no display" run "$scenes/falling.json"
    has err --headless
}

case_a_window_gives_the_same_world_as_a_headless_run() {
    runs "$scenes/orrery.json" --steps 6 --hash
    mv out headless
    export SDL_VIDEODRIVER=offscreen LIBGL_ALWAYS_SOFTWARE=1 LSAN_OPTIONS=detect_leaks=0
    exits 0 run "$scenes/orrery.json" --steps 6 --hash
    cmp headless out
    exits 0 run "$scenes/falling.json" --steps 2
    has err "the window is empty"
}

"case_$1"
