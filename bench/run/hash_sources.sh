#!/bin/sh
# Prints a hash of the C sources below a folder.
set -eu
cd "$1"
find . -name '*.[ch]' -print0 | LC_ALL=C sort -z | xargs -0 cat | sha256sum | cut -c 1-16
