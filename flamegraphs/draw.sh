#!/usr/bin/env bash
# Draws a flamegraph of one leastway command. Needs Linux perf and `cargo install inferno`.
set -euo pipefail

fail() {
    echo "error: $1" >&2
    exit "${2:-1}"
}

[[ $# -ge 2 && $1 == *.svg ]] || fail "usage: $0 OUTPUT.svg ARGUMENT...
for example: $0 mine.svg day15.txt --repeat 10000" 2
output=$1
shift
[[ -w $(dirname -- "$output") && ! -d $output ]] || fail "cannot write $output"

here=$(cd "$(dirname "$0")" && pwd)
target=${CARGO_TARGET_DIR:-$here/../target}

# A slip should not wait for the build. The inputs come before the first option, and the newest
# binary at hand checks the options, since it reads them in order until it comes to --help.
for argument in "$@"; do
    [[ $argument != -* ]] || break
    [[ $argument != *[./]* || -e $argument ]] || fail "$argument does not exist"
done
built=$(ls -t "$target"/{profiling,release,debug}/leastway 2>/dev/null | head -1) || true
[[ -z $built ]] || "$built" "$@" --help >/dev/null

for tool in perf inferno-collapse-perf inferno-flamegraph; do
    command -v $tool >/dev/null || fail "$tool is missing; install Linux perf, and run: cargo install inferno"
done
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
perf record -q -o "$scratch/check.data" true ||
    fail "perf cannot record; try: sudo sysctl kernel.perf_event_paranoid=1"

cargo build --manifest-path "$here/../Cargo.toml" --target-dir "$target" --profile profiling -p leastway
# Ctrl-C ends only the recording. A run that is cut short or fails is often the one to look at.
status=0
trap 'status=130' INT
perf record -q -F 997 --call-graph dwarf,32768 -o "$scratch/perf.data" -- "$target/profiling/leastway" "$@" ||
    status=$((status ? status : $?))
case $status in
    0) ending= ;;
    130 | 143) ending=" (interrupted)" ;;
    *) ending=" (failed with status $status)" ;;
esac
trap - INT
perf script -i "$scratch/perf.data" -F comm,tid,time,event,ip,sym,dso |
    inferno-collapse-perf --kernel | awk -f "$here/tidy.awk" >"$scratch/stacks"

samples=$(awk '{ total += $NF } END { print total + 0 }' "$scratch/stacks")
if ((samples < 20)); then
    ((status == 0)) || fail "the command ended$ending after only $samples samples, too few to draw" $status
    fail "the command ended after only $samples samples; add --repeat 10000"
fi
inferno-flamegraph --title "leastway $*$ending" --minwidth 0.3 --deterministic "$scratch/stacks" >"$scratch/graph.svg"
cp -- "$scratch/graph.svg" "$output"
echo "Drew $output from $samples samples$ending."
exit $status
