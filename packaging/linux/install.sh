#!/bin/sh
# Installs CN Studio for this user alone, in place of any earlier version, and puts it in the menu.
#   sh install.sh               install
#   sh install.sh --uninstall   remove it again
# Neither touches drafts, studies or downloaded models, which are kept in another folder.
set -eu

source=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
app=$HOME/.local/opt/cnstudio
command=$HOME/.local/bin/cnstudio
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/cnstudio.desktop
icon=$data/icons/hicolor/scalable/apps/cnstudio.svg

fail() {
    printf '%s\n' "$1" >&2
    exit 1
}

is_the_installed() {
    [ -e "$2" ] && [ "$(stat -L -c %d:%i "$1" 2>/dev/null)" = "$(stat -L -c %d:%i "$2")" ]
}

case $* in '' | --uninstall) ;; *) fail "Usage: sh install.sh [--uninstall]" ;; esac

is_open() {
    for process in /proc/[0-9]*; do
        if is_the_installed "$process/exe" "$app/cnstudio"; then return 0; fi
    done
    return 1
}

# A running app loads its parts as it needs them. One that has just closed takes a moment to end.
if is_open && sleep 3 && is_open; then fail "CN Studio is open. Close it, and run this again."; fi

if [ "$*" = --uninstall ]; then
    if is_the_installed "$command" "$app/cnstudio"; then rm "$command"; fi
    rm -rf "$app" "$entry" "$icon"
    printf 'CN Studio is removed. Your work is still in %s\n' "$data/cnstudio"
    exit
fi

mkdir -p "$(dirname "$app")" "$(dirname "$command")" "$(dirname "$entry")" "$(dirname "$icon")"
if ! is_the_installed "$source" "$app"; then
    # The earlier version goes only when the new one is whole.
    trap 'rm -rf "$app.new"' EXIT
    rm -rf "$app.new"
    cp -RP --preserve=mode,timestamps "$source" "$app.new" ||
        fail "CN Studio could not be copied to $app. Make room there, and run this again."
    rm -rf "$app"
    mv "$app.new" "$app"
fi
ln -sf "$app/cnstudio" "$command"
cp "$app/_internal/cnstudio/resources/icons/app.svg" "$icon"
# A desktop entry unescapes its command twice.
quoted=$(printf %s "$app/cnstudio" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
{
    grep -v '^Exec=' "$app/cnstudio.desktop"
    printf 'Exec="%s"\n' "$quoted"
} >"$entry"
printf 'CN Studio is in your applications menu. The command is %s\n' "$command"
