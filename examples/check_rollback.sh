#!/usr/bin/env bash
# check_rollback.sh ROLLBACK FIRST_SPRING: both of the C example's worlds end where the C++ one does.
set -euo pipefail

from_c=$("$1")
line="$("$2"), hash ${from_c##* }"
diff <(printf '%s\n' "$line" "$line") - <<<"$from_c"
