#!/usr/bin/env bash
# The tests that start ranks: launches.sh CASE PROGRAM
set -euo pipefail
# shellcheck source=scripts/local_mpi.sh
source "$(dirname "$0")/../../scripts/local_mpi.sh"

program=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Open MPI never frees much of what it allocates, in code that it unloads before the leaks are listed.
# test_mpi_regions and test_mpi_ensembles check this library for leaks, without MPI.
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0

# One run with no mpirun, against the same run in three legs, each on another number of ranks.
case_epidemic() {
    local model=(--people 6000 --seed 5)
    timeout -k 5 60 "$program" "${model[@]}" --steps 90 >whole
    on_ranks 2 "$program" "${model[@]}" --steps 30 --threads 2 --checkpoint leg >first
    on_ranks 3 "$program" "${model[@]}" --steps 60 --restart leg --checkpoint leg >second
    on_ranks 4 "$program" "${model[@]}" --steps 90 --restart leg --threads 3 >third
    diff whole <(sed '$d' first && sed '1,2d;$d' second && sed '1,2d' third)
    grep -Eq '^hash [0-9a-f]{16}$' whole
    awk '$1 ~ /^[0-9]+$/ { lost += $2 + $3 + $4 != 6000; recovered = $4 }
         END { exit lost || recovered < 100 }' whole
}

case_final_size() {
    on_ranks 3 "$program" table.csv
    [[ $(wc -l <table.csv) -eq 121 ]]
}

# ends_with MESSAGE COUNT PROGRAM [ARG...]: the job must fail, and say so.
ends_with() {
    if on_ranks "${@:2}" 2>log; then return 1; fi
    grep -q "$1" log
}

case_ranks() {
    local status=0
    mkdir blocked.a6.tkw
    on_ranks 4 "$program" 2>log || status=$?
    cat log
    ((status == 1))
    grep -q '^tickwork: rank 3: region 6, step 31: system "misbehave": .*Runner' log

    # One run ends the job three times, and the fourth start does without it.
    for _ in 1 2 3; do
        ends_with 'run 1 has crashed' 2 "$program" crash
    done
    on_ranks 2 "$program" crash

    ends_with 'made for another number of ranks' 2 "$program" early
    ends_with 'cannot start again' 1 "$program" again
}

"case_$1"
