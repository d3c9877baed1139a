#!/bin/sh
# Runs the validator once for each call that the test's group names in its testdata.yaml.
cd "$(dirname "$0")" || exit 1
here=.
input=$(mktemp) || exit 1
trap 'rm "$input"' EXIT
cat > "$input"

check() {
    {program} "$@" < "$input"
    case $? in
        0 | 42) ;;
        *) exit 43 ;;
    esac
}

for call in "$@"; do
    case $call in
        {calls}
    esac
done
exit 42
