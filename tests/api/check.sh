#!/usr/bin/env bash
# Compares the public headers with api.txt, which lists what programs may rely on.
set -euo pipefail
export LC_ALL=C

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=scripts/api.sh
source "$root/scripts/api.sh"

declared=$(from_headers api | sort -u)
gone=$(comm -23 "$root/tests/api/api.txt" - <<<"$declared")
new=$(comm -13 "$root/tests/api/api.txt" - <<<"$declared")

[[ -z $gone ]] || printf 'These have gone or changed, which breaks programs:\n%s\n' "$gone"
[[ -z $new ]] || printf 'These are new. To promise them for good, run ./dev api:\n%s\n' "$new"
[[ -z $gone$new ]]
