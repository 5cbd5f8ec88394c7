#!/bin/sh
launch="$(dirname "$0")/scripts/launch.sh"
# A double click gives no terminal, and one is needed to show progress and to stop.
if [ ! -t 1 ] && [ $# = 0 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
    for terminal in "gnome-terminal --" "ptyxis --" "konsole -e" "xfce4-terminal -x" "x-terminal-emulator -e"; do
        command -v "${terminal% *}" >/dev/null && exec $terminal sh "$launch"
    done
fi
exec sh "$launch" "$@"
