#!/bin/sh
# embed.sh NAME.c FILE...: writes a C file that defines `const embedded_file NAME[]`.
set -eu
output=$1
table=$(basename "$output" .c)
shift
{
    echo '#include "base/embedded.h"'
    index=0
    for file in "$@"; do
        echo "static const unsigned char file_${index}[] = {"
        od -A n -v -t u1 "$file" | sed 's/[0-9][0-9]*/&,/g'
        echo '0};'
        index=$((index + 1))
    done
    echo "const embedded_file ${table}[] = {"
    index=0
    for file in "$@"; do
        echo "{\"$(basename "$file")\", (const char *)file_$index, sizeof file_$index - 1},"
        index=$((index + 1))
    done
    echo '{NULL, NULL, 0}};'
} >"$output"
