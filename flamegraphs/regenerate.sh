#!/usr/bin/env bash
# Draws the flamegraphs in this folder again: all of them, or those named as arguments.
# Needs Linux perf and `cargo install flamegraph`.
set -euo pipefail
cd "$(dirname "$0")/.."

wanted=" $* "
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# graph NAME ARGUMENT... profiles one leastway command.
graph() {
    local name=$1
    shift
    [[ $wanted == "  " || $wanted == *" $name "* ]] || return 0
    cargo flamegraph --profile profiling --bin leastway \
        --cmd "record -F 997 --call-graph dwarf,32768 -o $scratch/perf.data" \
        --post-process "awk -f flamegraphs/tidy.awk" \
        --title "leastway ${*//$scratch\//}" --min-width 0.3 --deterministic \
        --output "flamegraphs/$name.svg" -- "$@" >/dev/null
}

cargo run --profile profiling -- generate amphipod --rooms 5 --depth 6 --ends 4 --output "$scratch/burrow.txt"

graph chiton inputs/chiton.txt --repeat 10000
graph chiton-tiled chiton inputs/chiton.txt --tiles 500 --engine sweep --threads 1
graph chiton-periodic chiton inputs/chiton.txt --tiles 1000000 --repeat 300
graph amphipod inputs/amphipod.txt --repeat 60000
graph amphipod-hard amphipod "$scratch/burrow.txt" --threads 1 --repeat 10
graph oxygen inputs/oxygen.txt --repeat 20000
graph intcode intcode run inputs/intcode-primes.txt --input 1000000 --repeat 30
