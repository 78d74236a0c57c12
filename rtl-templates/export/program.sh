#!/bin/sh
# Runs a command that reloads the FPGA, with the card off the PCIe bus meanwhile: a link that drops can crash the host.
# SLOT is the card's address, as `lspci -D` prints it. Without it, the card is DEVICE's. `none` is a card that is not on the bus.
set -eu
: "${SYS:=/sys}" "${SUDO=sudo}"
die() { echo "$1" >&2; exit 1; }
tell() { echo 1 | $SUDO tee "$1" > /dev/null; }

[ -f build/<{ p.name() }>.bit ] || die "There is no bitstream; run make bitstream."
if [ "${SLOT:-}" = none ]; then
  "$@"
  echo "The card is programmed. Restart the host without cutting its power."
  exit
elif [ -z "${SLOT:-}" ]; then
  link=$SYS/class/xdma/${DEVICE##*/}_user/device
  [ -e "$link" ] || die "No driver has $DEVICE; name the card's address from lspci -D, as in SLOT=0000:03:00.0."
  SLOT=$(basename "$(readlink -f "$link")")
fi
card=$SYS/bus/pci/devices/$SLOT
[ -e "$card/remove" ] || die "There is no PCIe device $SLOT; lspci -D lists them; for a card that is not there, pass SLOT=none."
# A mistyped address must not unplug a disk, a network card or a bridge.
driver=xdma
[ ! -e "$card/driver" ] || driver=$(basename "$(readlink -f "$card/driver")")
[ "$driver" = xdma ] || die "$SLOT belongs to the driver $driver. If it is the card, unload that driver first."
! grep -qs ^0x06 "$card/class" || die "$SLOT is a bridge, and no card."
# hdlgen and host/host.c lock the registers' file for as long as they use the card.
for registers in "$card"/xdma/*_user; do
  file=${DEVICE%/*}/${registers##*/}
  [ ! -e "$file" ] || $SUDO flock -n "$file" true || die "Another program is using $file."
done

# Ctrl-C ends the command, and the card still comes back.
trap : INT
tell "$card/remove"
status=0
"$@" || status=$?
# The link needs a moment to train.
sleep 1
tell "$SYS/bus/pci/rescan"
[ $status = 0 ] || exit $status
[ -e "$card" ] || die "The card is programmed, but not back on the bus. Restart the host without cutting its power."
echo "The card at $SLOT is programmed."
