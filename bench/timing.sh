# What the scripts that time hcasim share. They source this file.
set -euo pipefail
export LC_ALL=C.UTF-8
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
hcasim=${HCASIM:-$root/hcasim}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# seconds OUTPUT COMMAND...: runs the command with its output in that file, and prints its wall time
seconds() {
  local start=$EPOCHREALTIME
  "${@:2}" >"$1" || return
  awk -v from="$start" -v to="$EPOCHREALTIME" 'BEGIN { printf "%.2f", to - from }'
}
