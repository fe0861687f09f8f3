#!/bin/sh
# Adds TourCast to this user's menu, and opens .tourcast files with it. The app stays in this
# folder. To undo: ./install.sh --remove
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/tourcast.desktop
icon=$data/icons/hicolor/scalable/apps/tourcast.svg
type=$data/mime/packages/tourcast.xml

case ${1:-} in
"")
    mkdir -p "${entry%/*}" "${icon%/*}" "${type%/*}"
    cat "$here/tourcast.svg" >"$icon"
    cat "$here/tourcast.xml" >"$type"
    # A desktop entry escapes once as a command, and once more as a string.
    quoted=$(printf %s "$here/tourcast" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    {
        grep -v '^Exec=' "$here/tourcast.desktop"
        printf 'Exec="%s" %%f\n' "$quoted"
    } >"$entry"
    echo "TourCast is in the menu. If you move this folder, run this again."
    ;;
--remove)
    rm -f "$entry" "$icon" "$type"
    echo "TourCast is out of the menu. You can now delete this folder."
    ;;
*)
    echo "usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
# Not every desktop has these, and those that lack them need neither.
update-mime-database "$data/mime" >/dev/null 2>&1 || true
update-desktop-database "$data/applications" >/dev/null 2>&1 || true
