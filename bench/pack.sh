#!/usr/bin/env bash
# Times packing: one file at the default error and then by --size, and how the time grows with the
# joints of generated rigs. Given a second lope, such as an older release, it times that one too. It
# fails if --size takes three times one pack.
#
#     bench/pack.sh FILE [OTHER_LOPE]
set -euo pipefail
export LC_ALL=C
lope=${LOPE:-$(dirname "$0")/../build/lope}
file=${1:?usage: bench/pack.sh FILE [OTHER_LOPE]}
other=${2:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Runs `$1 make` with the remaining words. Sets `ms` to its CPU time, and `bytes` to its output's
# size, or to "refused".
pack() {
  local TIMEFORMAT='%3U %3S'
  rm -f "$work/out.lope"
  ms=$({ time "$1" make "${@:2}" -o "$work/out.lope" &>/dev/null || true; } 2>&1 |
    awk '{ print 1000 * ($1 + $2) }')
  bytes=refused
  [ ! -f "$work/out.lope" ] || bytes=$(wc -c <"$work/out.lope")
}

# Prints a row for the words after its title. `ms` and `bytes` are left as this build's.
row() {
  local others=
  if [ -n "$other" ]; then
    pack "$other" "${@:2}"
    others=$(printf ' %10d %10s' "$ms" "$bytes")
  fi
  pack "$lope" "${@:2}"
  printf '%-32s %8d %8s%s\n' "$1" "$ms" "$bytes" "$others"
}

# A BVH file of two seconds: $1 limbs of $2 bones, with a wave running down each.
limbs() {
  awk -v limbs="$1" -v bones="$2" 'BEGIN {
    channels = "CHANNELS 2 Zrotation Xrotation"
    print "HIERARCHY\nROOT root\n{\nOFFSET 0 0 0\n" channels
    for (l = 0; l < limbs; l++) {
      for (b = 0; b < bones; b++)
        printf "JOINT bone%d_%d\n{\nOFFSET %g %g %g\n%s\n", l, b, sin(l) / bones, 1.8 / bones,
          (1 - cos(l)) / bones / 2, channels
      print "End Site\n{\nOFFSET 0 0.02 0\n}"
      for (b = 0; b < bones; b++) print "}"
    }
    print "}\nMOTION\nFrames: 60\nFrame Time: 0.0333333"
    for (f = 0; f < 60; f++) {
      for (j = 0; j <= limbs * bones; j++)
        printf "%.4f %.4f ", 100 / bones * sin(f * 0.2 - 6 * j / bones),
          40 / bones * sin(f * 0.13 + 4 * j / bones)
      print ""
    }
  }'
}

printf '%-32s %8s %8s%s\n' "" ms bytes "${other:+   other ms      bytes}"
row "$(basename "$file")" "$file"
plain_ms=$ms
size=$((bytes * 9 / 10))
row "the same, --size $size" "$file" --size "$size"
size_ms=$ms
for shape in "14 6" "140 6" "1 100" "1 1000"; do
  read -r count bones <<<"$shape"
  limbs "$count" "$bones" >"$work/rig.bvh"
  row "$count x $bones bones, $((count * (bones + 1) + 1)) joints" "$work/rig.bvh"
done
((size_ms < 3 * plain_ms))
