#!/bin/sh
# Installs a .deb on a bare Debian 12, where an ordinary user with no network runs the self-test.
# It needs root and mmdebstrap. For the slim size, also name a folder of prepared models.
set -eu
# shellcheck disable=SC2016 # mmdebstrap gives each hook the root's folder as $1
MODELS=${2:-} mmdebstrap --variant=apt --format=null \
  --hook-dir=/usr/share/mmdebstrap/hooks/file-mirror-automount \
  --include="$(realpath "$1")" --include=xvfb,xauth \
  --customize-hook='chroot "$1" useradd --create-home writer' \
  --customize-hook='[ -z "$MODELS" ] || cp -a "$MODELS" "$1/home/writer/models"' \
  --customize-hook='chroot "$1" chown -R writer /home/writer' \
  --customize-hook='unshare --net chroot "$1" su - writer -c \
    "CNSTUDIO_MODELS=/home/writer/models xvfb-run cnstudio selftest"' \
  bookworm /dev/null
