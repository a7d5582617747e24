#!/bin/bash
# boot.sh BOARD SCRATCH FLAGS... PROGRAM
# Runs a program on a simulated board. A BL602 boots from the content of its flash: from the ROM, or as
# bl602-boot2 from a partition.
set -eu
board=$1 scratch=$2 program=${*: -1} flags=("${@:3:$#-3}") inputs=$(dirname "$0")
case $board in
  bl602)
    vole build -target=bl602 -o "$scratch.bin" "$program"
    program=$scratch.bin
    ;;
  bl602-boot2)
    # The simulator checks boot2's image, and then does its work for it.
    [[ -e $scratch.boot2.bin ]] || vole build -target=bl602 -o "$scratch.boot2.bin" "$inputs/boot2.cpp"
    vole build -target=bl602 -partition -o "$scratch.fw.bin" "$program"
    vole partitions -o "$scratch.bin" -boot2="$scratch.boot2.bin" -put FW="$scratch.fw.bin" "$inputs/partitions.toml" > /dev/null
    program=$scratch.bin
    ;;
esac
exec timeout 120 vole run -target="${board%-boot2}" "${flags[@]}" "$program"
