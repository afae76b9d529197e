#!/bin/sh
# The least that grades a submission: bare.sh LAB valgrind|sanitizers, run among the sources.
# Exit status 0: every maze is right and the memory checker is silent. 1: not so.
lab=$1
case $2 in
    valgrind) flags= checker="valgrind -q --leak-check=full --error-exitcode=9" ;;
    sanitizers) flags=-fsanitize=address,undefined checker= ;;
    *) exit 2 ;;
esac

g++ -std=c++17 -g $flags ./*.cpp -o maze || exit 1
ulimit -c 0
ulimit -f 32768
failed=0
for maze in "$lab"/fixtures/lab07_in_*.txt; do
    : > out.txt
    timeout 20 $checker ./maze "$maze" out.txt || failed=1
    diff -wB out.txt "$lab/expected/lab07_out_${maze##*_}" || failed=1
done
exit $failed
