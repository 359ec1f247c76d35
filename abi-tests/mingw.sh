# MinGW's compilers, and Wine to run what they make.
# shellcheck shell=bash disable=SC2034

MINGW=x86_64-w64-mingw32
MINGW_GXX=$MINGW-g++
MINGW_CLANGXX="$CLANGXX --target=$MINGW"

# A prefix costs 9 s and 700 MB, so the tests share one.
export WINEPREFIX=$ZTI_CACHE/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='
unset DISPLAY WAYLAND_DISPLAY WINEPATH

start_wine() {
    mkdir -p "$WINEPREFIX"
    # Wine's services stay a little, for the next test, and must not keep the lock or our output.
    # shellcheck disable=SC2016
    flock -o "$WINEPREFIX.lock" sh -ec 'wineserver -p8 || true
        [ -e "$WINEPREFIX/ready" ] || { wineboot --init; touch "$WINEPREFIX/ready"; }
        wine cmd /c exit' >wine.log 2>&1 </dev/null || fail "Wine does not start: $(cat wine.log)"
}

runtime_dlls() { dirname "$($MINGW_GXX -print-file-name=libstdc++-6.dll)"; }

# on_wine STATUS PROGRAM...: as expect, with the runtime's DLLs at hand.
on_wine() {
    [ -e wine.log ] || start_wine
    WINEPATH=$(runtime_dlls) expect "$1" wine "${@:2}"
    sed -i 's/\r$//' out
}
