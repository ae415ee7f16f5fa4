# Shared by the scripts beside it: which packages lope needs, installing them, and building.
# shellcheck shell=bash disable=SC2034

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Debian's names. COMMAND:PACKAGE is satisfied by any such command on the PATH.
BUILD_PACKAGES=(cc:gcc c++:g++ make:make ninja:ninja-build cmake:cmake pkg-config:pkg-config
    gzip:gzip libc6-dev libcglm-dev libstb-dev libjsmn-dev libmeshoptimizer-dev libgif-dev
    libsdl2-dev libassimp-dev libdraco-dev clang:clang wasm-ld:lld wasi-libc libclang-rt-dev-wasm32)
NODE_PACKAGES=(node:nodejs npm:npm)
TEST_PACKAGES=(libcmocka-dev libclang-rt-dev git:git file:file dpkg-shlibdeps:dpkg-dev
    chromium:chromium firefox-esr Xvfb:xvfb xdotool:xdotool libgl1-mesa-dri qemu-aarch64:qemu-user libc6-dev-arm64-cross
    libgcc-12-dev-arm64-cross)
WINDOWS_PACKAGES=(x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32)
WINE_PACKAGES=(wine:wine wine64 script:bsdutils)
LINT_PACKAGES=(clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck git:git
    libcmocka-dev mingw-w64-x86-64-dev)

JOBS=$(getconf _NPROCESSORS_ONLN)

is_present() {
    case $1 in
    *:*) command -v "${1%%:*}" >/dev/null ;;
    *) [[ $(dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null) == *"ok installed"* ]] ;;
    esac
}

# Installs those of the packages that are missing, saying so first. Without apt, it names them.
need_packages() {
    local wanted missing=() known=() sudo=()
    for wanted in "$@"; do
        is_present "$wanted" || missing+=("${wanted#*:}")
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. If the build fails, install your system's versions of:"
        echo "  ${missing[*]}"
        return 0
    fi
    ((EUID == 0)) || sudo=(sudo)
    echo "Installing with ${sudo[*]:+sudo }apt-get: ${missing[*]}"
    "${sudo[@]}" apt-get update -qq
    for wanted in "${missing[@]}"; do
        if [[ $(LC_ALL=C apt-cache policy "$wanted") == *Candidate:\ [0-9]* ]]; then
            known+=("$wanted")
        else
            echo "This release has no package $wanted; going on without it."
        fi
    done
    ((${#known[@]})) || return 0
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${known[@]}" >/dev/null
}

need_node_modules() {
    need_packages "${NODE_PACKAGES[@]}"
    [[ node_modules/.package-lock.json -nt package-lock.json || -L node_modules ]] && return
    echo "Installing the packages in package.json with npm"
    npm ci --ignore-scripts --loglevel=error
}

# configure FOLDER [CMAKE OPTION]...: a new folder gets Ninja, which compiles all the layers at once.
configure() {
    command -v ninja >/dev/null && local -x CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
    cmake -S . -B "$@" --log-level=WARNING >/dev/null
}

# The tests and the fuzzers share one build, with sanitizers and assertions. It is run for about as
# long as it is compiled, which makes -O1 quickest in all.
configure_sanitized() {
    configure build-sanitize -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Debug \
        -DCMAKE_C_FLAGS_DEBUG="-O1 -gline-tables-only" -DLOPE_SANITIZE=ON -DLOPE_FUZZ=ON "$@"
}

# build FOLDER [CMAKE BUILD OPTION]...: quiet unless it fails.
build() {
    echo "Building in $1/"
    CMAKE_BUILD_PARALLEL_LEVEL=$JOBS cmake --build "$@" >"$1/build.log" 2>&1 || {
        grep -v '^\[' "$1/build.log" | tail -n 60
        return 1
    }
}
