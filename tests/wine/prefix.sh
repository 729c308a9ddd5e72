# Sets up a Wine of the tests' own under target/. Other scripts read this file with `.`, from the
# root of the project.
# shellcheck shell=bash

export WINEPREFIX="$PWD/target/wine" WINEDLLOVERRIDES="mscoree,mshtml=" WINEDEBUG=-all LC_ALL=C.UTF-8
stand_in="$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
if [ ! -f "$stand_in" ]; then
    mkdir -p "$WINEPREFIX"
    wine wineboot --init
    [ -f "$stand_in" ] ||
        x86_64-w64-mingw32-gcc -shared -Wall -Wextra -Werror -o "$stand_in" tests/wine/process_prng.c
fi
