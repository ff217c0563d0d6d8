#!/usr/bin/env bash
# Draws the flamegraphs in this folder again: all of them, or those named as arguments.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

declare -A commands=(
    [chiton]="inputs/chiton.txt --repeat 10000"
    [chiton-tiled]="chiton inputs/chiton.txt --tiles 500 --engine sweep --threads 1"
    [chiton-periodic]="chiton inputs/chiton.txt --tiles 1000000 --repeat 400"
    [amphipod]="inputs/amphipod.txt --repeat 60000"
    [amphipod-hard]="amphipod burrow.txt --threads 1 --repeat 10"
    [oxygen]="inputs/oxygen.txt --repeat 20000"
    [intcode]="intcode run inputs/intcode-primes.txt --input 1000000 --repeat 30"
    [raster]="raster terrain.npy --distances field.npy --threads 1 --repeat 400"
)
declare -A makers=(
    [amphipod-hard]="amphipod --rooms 5 --depth 6 --ends 4 --output burrow.txt"
    [raster]="raster --rows 1000 --columns 1000 --output terrain.npy"
)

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
# The commands are split into words on purpose.
for name in "$@"; do
    if [[ -n ${makers[$name]:-} ]]; then
        cargo run --manifest-path "$here/../Cargo.toml" --profile profiling -- generate ${makers[$name]}
    fi
    "$here/draw.sh" "$here/$name.svg" ${commands[$name]}
done
