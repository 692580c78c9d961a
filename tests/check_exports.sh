#!/usr/bin/env bash
# tests/check_exports.sh LIBRARY C_COMPILER: the library defines each function that the C headers declare, and no other
# symbol, so that nothing of Boost, the C++ library or the CUDA runtime can take the place of a neighbour's copy.
set -euo pipefail

declared=$("$2" -E -P include/*.h | grep -oE '\btadpole_\w+\(' | tr -d '(' | sort --unique)
exported=$(nm --dynamic --defined-only --format=just-symbols "$1" | sort)
diff --unified=0 --label declared <(echo "$declared") --label exported <(echo "$exported")
