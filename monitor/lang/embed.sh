#!/bin/sh
# usage: embed.sh NAME FILE
# Prints C that defines the string NAME as the contents of FILE.
set -eu
octal=$(od -An -v -to1 "$2")
printf 'const char %s[] =\n' "$1"
printf '%s\n' "$octal" | sed 's/  */\\/g; s/.*/    "&"/'
echo '    ;'
