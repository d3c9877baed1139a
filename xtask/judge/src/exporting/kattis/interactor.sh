#!/bin/sh
# Calls an interactor of testlib as Kattis calls a validator: INPUT ANSWER FEEDBACK.
here=$(dirname "$0")
{program} "$1" "$3/log.txt" "$2" 2> "$3/judgemessage.txt"
case $? in
    0) exit 42 ;;
    1 | 2) exit 43 ;;
    *) exit 1 ;;
esac
