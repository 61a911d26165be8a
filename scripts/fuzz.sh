#!/usr/bin/env bash
# usage: fuzz.sh SECONDS [TARGET...]. Keeps each target's corpus and findings under build/fuzz/.
set -euo pipefail
source scripts/common.sh
need_build_packages
need_packages clang-19 libclang-rt-19-dev

seconds=${1:?give the seconds for each target}
shift
[ $# -gt 0 ] || set -- tests/fuzz/seeds/*
build fuzz fuzzer
for target in "${@##*/}"; do
    mkdir -p "build/fuzz/corpus/$target"
    CUDAGEN_FUZZ_TARGET=$target build/fuzz/tests/fuzzer -max_total_time="$seconds" -max_len=4096 -timeout=120 \
        -rss_limit_mb=4096 -artifact_prefix="build/fuzz/$target-" "build/fuzz/corpus/$target" "tests/fuzz/seeds/$target"
done
