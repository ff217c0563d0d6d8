#!/usr/bin/env bash
# Draws the flamegraphs in this folder again: all of them, or those named as arguments.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

declare -A commands=(
    [chiton]="inputs/chiton.txt --repeat 10000"
    [chiton-tiled]="chiton inputs/chiton.txt --tiles 500 --engine sweep --threads 1"
    [chiton-periodic]="chiton inputs/chiton.txt --tiles 1000000 --repeat 400"
    [chiton-any-tiling]="chiton inputs/chiton.txt --tiles 600000x900000 --from 150,7 --path --repeat 100"
    [amphipod]="inputs/amphipod.txt --repeat 60000"
    [amphipod-hard]="amphipod burrow.txt --threads 1 --repeat 10"
    [oxygen]="inputs/oxygen.txt --repeat 20000"
    [intcode]="intcode run inputs/intcode-primes.txt --input 1000000 --repeat 30"
    [raster]="raster terrain.npy --distances field.npy --threads 1 --repeat 400"
    [raster-route]="raster terrain.npy --neighbours 8 --mean --path --threads 1 --repeat 300"
    [raster-jumps]="raster rooms.map --scenarios rooms.map.scen --repeat 150"
)
declare -A makers=(
    [amphipod-hard]="amphipod --rooms 5 --depth 6 --ends 4 --output burrow.txt"
    [raster]="raster --rows 1000 --columns 1000 --wall -1 --output terrain.npy"
)
makers[raster-route]=${makers[raster]}

# A game map of square rooms with a door in each wall, and trips between rooms.
make_rooms() {
    awk 'BEGIN {
        print "type octile\nheight 512\nwidth 512\nmap" >"rooms.map"
        for (y = 0; y < 512; y++) for (x = 0; x < 512; x++) {
            door = 1 + (int(x / 16) * 7 + int(y / 16) * 11) % 15
            wall = x % 16 == 0 && y % 16 != door || y % 16 == 0 && x % 16 != door
            printf "%s%s", wall ? "@" : ".", x == 511 ? "\n" : "" >"rooms.map"
        }
        print "version 1" >"rooms.map.scen"
        for (i = 0; i < 200; i++) print 0, "rooms.map", 512, 512, at(i), at(3 * i), at(7 * i + 9), at(11 * i + 5), 0 >"rooms.map.scen"
    }
    function at(room) { return room % 32 * 16 + 8 }'
}

(($#)) || set -- "${!commands[@]}"
for name in "$@"; do
    [[ -n $name && -n ${commands[$name]:-} ]] && continue
    echo "error: there is no graph named $name; there are: ${!commands[*]}" >&2
    echo "To profile a command of your own: $here/draw.sh OUTPUT.svg ARGUMENT..." >&2
    exit 2
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s "$here/../inputs" "$scratch/inputs"
cd "$scratch"
make_rooms
# The commands are split into words on purpose.
for name in "$@"; do
    if [[ -n ${makers[$name]:-} ]]; then
        cargo run --manifest-path "$here/../Cargo.toml" --profile profiling -- generate ${makers[$name]}
    fi
    "$here/draw.sh" "$here/$name.svg" ${commands[$name]}
done
