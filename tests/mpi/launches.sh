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

case_ranks() {
    local status=0
    mkdir blocked.a6.tkw
    on_ranks 4 "$program" 2>log || status=$?
    cat log
    ((status == 1))
    grep -q '^tickwork: rank 3: region 6, step 31: system "misbehave": .*Runner' log
}

"case_$1"
