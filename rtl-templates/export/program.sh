#!/bin/sh
# Runs a command that reloads the FPGA, with the card off the PCIe bus meanwhile: a link that drops can crash the host.
# SLOT is the card's address, as `lspci -D` prints it. Without it, the card is DEVICE's.
set -eu
: "${SYS:=/sys}" "${SUDO=sudo}"
die() { echo "$1" >&2; exit 1; }
tell() { echo 1 | $SUDO tee "$1" > /dev/null; }

[ -f build/<{ p.name() }>.bit ] || die "There is no bitstream; run make bitstream."
if [ -z "${SLOT:-}" ]; then
  link=$SYS/class/xdma/${DEVICE##*/}_user/device
  [ -e "$link" ] || die "No driver has $DEVICE; name the card's address from lspci -D, as in SLOT=0000:03:00.0."
  SLOT=$(basename "$(readlink -f "$link")")
fi
card=$SYS/bus/pci/devices/$SLOT
[ -e "$card/remove" ] || die "There is no PCIe device $SLOT; lspci -D lists them."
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
