# shellcheck shell=bash
# Part of ./dev: finds what a command lacks, and installs it or names it.

mingw=x86_64-w64-mingw32
clang_format=${CLANG_FORMAT:-clang-format}
clang_tidy=${CLANG_TIDY:-clang-tidy}

# What the optional libraries are built on. Each has a row below, and a test in is_met.
# shellcheck disable=SC2034 # the other parts use it
game_needs=(jansson utf8proc pixman libpng freetype harfbuzz sdl2 sdl2_mixer civetweb enet sodium)
# shellcheck disable=SC2034
module_needs=("${game_needs[@]}" expat zlib zstd openmpi)

# What the tests of tickwork-sdl run on: OpenGL with no GPU, and a display with no screen.
# shellcheck disable=SC2034
window_needs=(mesa Xvfb xdotool)

# What the inspector's page is checked and tested with. Building it needs none of this.
web_tools=${root:?}/scripts/web

# The packages that meet each need. A comma joins several.
package_table() {
    local runtime=gcc mesa=libegl1,libegl-mesa0,libgl1,libgles2,libgl1-mesa-dri
    local aarch64=gcc-aarch64-linux-gnu,libc6-dev-arm64-cross
    local i686=gcc-i686-linux-gnu,libc6-dev-i386-cross
    local wasi=clang,lld,wasi-libc,libclang-rt-dev-wasm32
    local fedora_mesa=mesa-libEGL,mesa-libGL,mesa-dri-drivers
    if [[ $(${CC:-cc} --version 2>/dev/null) == *clang* ]]; then runtime=libclang-rt-dev; fi
    cat <<TABLE
need          apt                         brew          dnf                pacman
cc            gcc,libc6-dev               gcc           gcc                gcc
c++           g++                         gcc           gcc-c++            gcc
gcc           gcc,g++,libc6-dev           gcc           gcc,gcc-c++        gcc
clang         clang                       llvm          clang              clang
mingw         g++-mingw-w64-x86-64-win32  mingw-w64     mingw64-gcc-c++    mingw-w64-gcc
asan          $runtime                    llvm          libasan,libubsan   gcc
tsan          $runtime                    llvm          libtsan            gcc
libfuzzer     libclang-rt-dev             llvm          compiler-rt        compiler-rt
jansson       libjansson-dev              jansson       jansson-devel      jansson
utf8proc      libutf8proc-dev             utf8proc      utf8proc-devel     libutf8proc
pixman        libpixman-1-dev             pixman        pixman-devel       pixman
libpng        libpng-dev                  libpng        libpng-devel       libpng
freetype      libfreetype-dev             freetype      freetype-devel     freetype2
harfbuzz      libharfbuzz-dev             harfbuzz      harfbuzz-devel     harfbuzz
sdl2          libsdl2-dev                 sdl2          SDL2-devel         sdl2
sdl2_mixer    libsdl2-mixer-dev           sdl2_mixer    SDL2_mixer-devel   sdl2_mixer
civetweb      libcivetweb-dev             civetweb      civetweb-devel     civetweb
enet          libenet-dev                 enet          enet-devel         enet
sodium        libsodium-dev               libsodium     libsodium-devel    libsodium
expat         libexpat1-dev               expat         expat-devel        expat
zlib          zlib1g-dev                  zlib          zlib-devel         zlib
zstd          libzstd-dev                 zstd          libzstd-devel      zstd
openmpi       libopenmpi-dev,openmpi-bin  open-mpi      openmpi-devel      openmpi
mesa          $mesa                       mesa          $fedora_mesa       mesa
Xvfb          xvfb,xkb-data,xauth         xorg-server   xorg-x11-server-Xvfb xorg-server-xvfb
xdotool       xdotool                     xdotool       xdotool            xdotool
aarch64       $aarch64                    aarch64-elf-gcc       gcc-aarch64-linux-gnu aarch64-linux-gnu-gcc
qemu-aarch64  qemu-user                   qemu          qemu-user          qemu-user
i686          $i686                       i686-elf-gcc  glibc-static.i686  lib32-gcc-libs
qemu-i386     qemu-user                   qemu          qemu-user          qemu-user
lld           lld                         lld           lld                lld
wasi          $wasi                       wasi-runtimes wasi-libc-devel,lld wasi-libc,wasi-compiler-rt,lld
emcc          emscripten                  emscripten    emscripten         emscripten
python3       python3                     python        python3            python
wine          wine,wine64                 wine-stable   wine               wine
gcovr         gcovr                       gcovr         gcovr              gcovr
git           git                         git           git                git
chromium      chromium                    chromium      chromium           chromium
node          nodejs                      node          nodejs             nodejs
npm           npm                         node          npm                npm
cmake         cmake                       cmake         cmake              cmake
make          ninja-build                 ninja         ninja-build        ninja
pkg-config    pkg-config                  pkgconf       pkgconf-pkg-config pkgconf
cmocka        libcmocka-dev               cmocka        libcmocka-devel    cmocka
clang-format  clang-format                clang-format  clang-tools-extra  clang
clang-tidy    clang-tidy                  llvm          clang-tools-extra  clang
shellcheck    shellcheck                  shellcheck    ShellCheck         shellcheck
TABLE
}

# can_link COMPILER LANGUAGE HEADER FLAG... A compiler can be there without its libraries.
can_link() {
    local compiler folder status=0
    read -r -a compiler <<<"$1"
    folder=$(mktemp -d)
    printf '#include <%s>\nint main(void) { return 0; }\n' "$3" |
        "${compiler[@]}" -x "$2" - -o "$folder/probe" "${@:4}" &>/dev/null || status=1
    rm -rf "$folder"
    return "$status"
}

# has_library LIBRARY PKG_CONFIG_NAME
has_library() {
    can_link "${CC:-cc}" c stdio.h "-l$1" || pkg-config --exists "$2" 2>/dev/null
}

# SDL loads these while it runs, and Mesa then loads its software driver.
has_mesa() {
    local library known
    known=$(PATH=$PATH:/sbin ldconfig -p)
    for library in libEGL.so.1 libEGL_mesa.so.0 libGL.so.1; do
        [[ $known == *"$library"* ]] || return 1
    done
    compgen -G '/usr/lib*/dri/swrast_dri.so' >/dev/null ||
        compgen -G '/usr/lib/*/dri/swrast_dri.so' >/dev/null || [[ $known == *libgallium* ]]
}

is_met() {
    case $1 in
    cc) can_link "${CC:-cc}" c stdio.h ;;
    c++) can_link "${CXX:-c++}" c++ cstddef ;;
    gcc) can_link gcc c stdio.h && can_link g++ c++ cstddef ;;
    clang) can_link clang c stdio.h && can_link clang++ c++ cstddef ;;
    mingw) have "$mingw-gcc" && have "$mingw-g++" ;;
    aarch64 | i686) can_link "$1-linux-gnu-gcc" c stdio.h -static ;;
    wasi) can_link clang c stdio.h --target=wasm32-wasi ;;
    lld) have ld.lld ;;
    asan) can_link "${CC:-cc}" c stdio.h -fsanitize=address,undefined ;;
    tsan) can_link "${CC:-cc}" c stdio.h -fsanitize=thread ;;
    make) have ninja || have make ;;
    libfuzzer) can_link clang c stdio.h -fsanitize=fuzzer-no-link,address,undefined ;;
    cmocka | jansson | civetweb) has_library "$1" "$1" ;;
    utf8proc) has_library utf8proc libutf8proc ;;
    pixman) has_library pixman-1 pixman-1 ;;
    libpng) has_library png libpng ;;
    enet | sodium) has_library "$1" "lib$1" ;;
    expat) has_library expat expat ;;
    zlib) has_library z zlib ;;
    zstd) has_library zstd libzstd ;;
    freetype) has_library freetype freetype2 ;;
    harfbuzz) has_library harfbuzz harfbuzz ;;
    sdl2) has_library SDL2 sdl2 ;;
    sdl2_mixer) has_library SDL2_mixer SDL2_mixer ;;
    openmpi) has_library mpi ompi-c && have mpirun ;;
    mesa) has_mesa ;;
    chromium) have chromium || have chromium-browser || have google-chrome ;;
    node) node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)' 2>/dev/null ;;
    clang-format) have "$clang_format" ;;
    clang-tidy) have "$clang_tidy" ;;
    *) have "$1" ;;
    esac
}

# unmet NEED...: prints those that this machine lacks.
unmet() {
    local need
    for need in $(printf '%s\n' "$@" | sort -u); do
        is_met "$need" || printf '%s\n' "$need"
    done | paste -s -d ' ' -
}

# packages_for MANAGER "NEED..."
packages_for() {
    package_table | awk -v manager="$1" -v needs=" $2 " '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == manager) column = i }
        NR > 1 && index(needs, " " $1 " ") { print $column }' |
        tr , '\n' | sort -u | paste -s -d ' ' -
}

install_with_apt() {
    local packages apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    read -r -a packages <<<"$1"
    say "these packages are missing: $1"
    if ((EUID != 0)); then
        have sudo || fail "there is no sudo; as root, run: apt-get update && apt-get install $1"
        apt=(sudo "${apt[@]}")
    fi
    say "installing them"
    # One unreachable source fails the update, though the rest may have all that is needed.
    "${apt[@]}" update </dev/null >&2 || say "apt-get update failed; trying the lists as they are"
    "${apt[@]}" install -y --no-install-recommends "${packages[@]}" </dev/null >&2 ||
        fail "could not install: $1"
}

# require NEED...
require() {
    local missing
    missing=$(unmet "$@")
    [[ $missing ]] || return 0

    if [[ -f /etc/debian_version ]] && have apt-get; then
        install_with_apt "$(packages_for apt "$missing")"
        missing=$(unmet "$@")
        [[ -z $missing ]] || fail "still not working: $missing. Check PATH, CC and CXX."
    else
        say "this machine lacks: $missing. Run one of these, then try again:"
        printf '  %s\n' "brew install $(packages_for brew "$missing")" \
            "sudo dnf install $(packages_for dnf "$missing")" \
            "sudo pacman -S --needed $(packages_for pacman "$missing")" >&2
        exit 1
    fi
}

# Installs the locked versions of scripts/web/package.json beside it, unless they are there.
require_web_tools() {
    local installed=$web_tools/node_modules/.installed-lock.json
    require node npm
    ! cmp -s "$web_tools/package-lock.json" "$installed" || return 0
    say "installing the web tools in scripts/web"
    (cd "$web_tools" && npm ci --ignore-scripts --no-audit --no-fund </dev/null >&2) ||
        fail "could not install the web tools"
    cp "$web_tools/package-lock.json" "$installed"
}
