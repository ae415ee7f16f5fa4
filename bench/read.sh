#!/usr/bin/env bash
# Times reading: `lope info` beside `assimp info` on one file, and then how lope's time and memory
# grow with ten times the frames or the vertices. It fails if lope takes over half of Assimp's time.
#
#     bench/read.sh FILE.fbx
set -euo pipefail
export LC_ALL=C
lope=${LOPE:-$(dirname "$0")/../build/lope}
file=${1:?usage: bench/read.sh FILE.fbx}
command -v assimp >/dev/null || { echo "bench/read.sh: install assimp-utils" >&2; exit 1; }
[ -x /usr/bin/time ] || { echo "bench/read.sh: install time" >&2; exit 1; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The least CPU time of seven runs, in milliseconds.
milliseconds() {
  local TIMEFORMAT='%3U %3S'
  "$@" >/dev/null
  for _ in {1..7}; do time "$@" >/dev/null 2>&1; done 2>&1 |
    awk '{ t = 1000 * ($1 + $2); if (NR == 1 || t < least) least = t } END { print least }'
}

# An ASCII FBX file: a strip of $1 vertices, skinned to a chain of 20 bones that turn for $2 frames.
strip() {
  awk -v vertices="$1" -v frames="$2" '
    function open_array(name, count) { printf "%s: *%d { a: ", name, count }
    BEGIN {
      bones = 20; share = vertices / bones; tick = 46186158000 / 30
      print "FBXHeaderExtension: { FBXVersion: 7400 } Objects: { Model: 1, \"Model::strip\", \"Mesh\" { }"
      print "Deformer: 3, \"\", \"Skin\" { } AnimationStack: 4, \"\", \"\" { } AnimationLayer: 5, \"\", \"\" { }"
      print "Geometry: 2, \"\", \"Mesh\" {"
      open_array("Vertices", 3 * vertices)
      for (v = 0; v < vertices; v++) printf "%d,%g,0,", v % 2, 180 * v / vertices
      print "}"; open_array("PolygonVertexIndex", 3 * (vertices - 2))
      for (v = 2; v < vertices; v++) printf "%d,%d,%d,", v - 2, v - 1, -1 - v
      print "} }"
      for (b = 0; b < bones; b++) {
        printf "Model: %d, \"Model::bone%d\", \"LimbNode\" { } AnimationCurveNode: %d, \"\", \"\" { }\n", 100 + b, b, 300 + b
        printf "Deformer: %d, \"\", \"Cluster\" { Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }\n", 200 + b
        open_array("Indexes", share); for (v = 0; v < share; v++) printf "%d,", b * share + v
        print "}"; open_array("Weights", share); for (v = 0; v < share; v++) printf "1,"
        printf "} } AnimationCurve: %d, \"\", \"\" {\n", 400 + b
        open_array("KeyTime", frames); for (f = 0; f < frames; f++) printf "%.0f,", f * tick
        print "}"; open_array("KeyValueFloat", frames); for (f = 0; f < frames; f++) printf "%g,", sin(f / 9)
        print "} }"
      }
      print "} Connections: { C: \"OO\",2,1 C: \"OO\",3,2 C: \"OO\",5,4"
      for (b = 0; b < bones; b++) {
        printf "C: \"OO\",%d,%d C: \"OO\",%d,3 C: \"OO\",%d,%d C: \"OO\",%d,5\n", 100 + b, 99 + b, 200 + b, 100 + b, 200 + b, 300 + b
        printf "C: \"OP\",%d,%d,\"Lcl Rotation\" C: \"OP\",%d,%d,\"d|Z\"\n", 300 + b, 100 + b, 400 + b, 300 + b
      }
      print "}"
    }'
}

ours=$(milliseconds "$lope" info "$file")
theirs=$(milliseconds assimp info "$file")
echo "$(basename "$file"): lope info $ours ms, assimp info $theirs ms: $((100 * ours / theirs))% of its time"

printf '%10s %8s %8s %8s\n' vertices frames ms MB
for size in "100000 30" "1000000 30" "100 10000" "100 100000"; do
  read -r vertices frames <<<"$size"
  strip "$vertices" "$frames" >"$work/strip.fbx"
  /usr/bin/time -o "$work/kilobytes" -f %M "$lope" info "$work/strip.fbx" >/dev/null
  printf '%10d %8d %8d %8d\n' "$vertices" "$frames" "$(milliseconds "$lope" info "$work/strip.fbx")" \
    $(($(<"$work/kilobytes") / 1024))
done
((2 * ours <= theirs))
