#!/bin/sh
# Calls a checker of testlib as Kattis calls a validator: INPUT ANSWER FEEDBACK < OUTPUT.
here=$(dirname "$0")
cat > "$3/output"
{program} "$1" "$3/output" "$2" > "$3/judgemessage.txt" 2>&1
status=$?
rm "$3/output"
case $status in
    0) exit 42 ;;
    1 | 2) exit 43 ;;
    *) exit 1 ;;
esac
