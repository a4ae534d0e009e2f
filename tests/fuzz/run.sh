#!/usr/bin/env bash
# run.sh BUILD_FOLDER SECONDS: runs both fuzzers at once, seeded with the text cases, examples and random programs.
# Their corpora stay in the build folder for the next run; modules put in fuzzing/optimize there are used too.
set -euo pipefail
build=$1 seconds=$2
work=$build/fuzzing

if [[ ! -d $work/assemble ]]; then
  mkdir -p "$work"/{optimize,assemble,findings}
  find tests/cases docs/examples -name '*.spvasm' -exec cp {} "$work/assemble" \;
  for seed in {1..40}; do
    "$build/tests/random/sprv-random" --print --first="$seed" --count=1 >"$work/assemble/random-$seed.spvasm"
  done
  for text in "$work"/assemble/*.spvasm; do
    # Some cases are invalid on purpose.
    "$build/bin/sprv-opt" "$text" -o "$work/optimize/${text##*/}.spv" 2>/dev/null || true
  done
fi

declare -a fuzzers
for target in optimize assemble; do
  "$build/tests/fuzz/fuzz-$target" -max_total_time="$seconds" -timeout=10 -max_len=16384 -rss_limit_mb=2048 \
    -artifact_prefix="$work/findings/$target-" "$work/$target" >"$work/$target.log" 2>&1 &
  fuzzers+=($!)
done
status=0
for fuzzer in "${fuzzers[@]}"; do wait "$fuzzer" || status=1; done

grep -E '^(Done|SUMMARY|  what)|Test unit written' "$work"/*.log
[[ $status == 0 ]] || echo "The reports are in $work/*.log. Once a finding is fixed, keep it in tests/fuzz/findings."
exit $status
