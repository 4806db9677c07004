#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# amdgpu-perf export with promtool and node_exporter, beside perf, and through faults.
#
# machines: mi200
# machines-all: mi200-debugfs mi200-6.12 mi200-6.1 in-tree
# timeout: 600

# shellcheck source=tests/tool/guest.sh
. "$(dirname "$0")/../tool/guest.sh"

declare n other
file=textfiles/amdgpu.prom

# series NAME GPU [FILE]: the value of that GPU's first series of the name.
series() {
	[[ $(<"${3:-$file}") =~ amdgpu_perf_$1\{[^}]*gpu=\"$2\"[^}]*\}\ ([0-9.e+-]+) ]] &&
		echo "${BASH_REMATCH[1]}"
}

# series_is NAME GPU VALUE
series_is() {
	[ -e "$file" ] && series "$1" "$2" >/dev/null && [ "${BASH_REMATCH[1]}" = "$3" ]
}

# total_becomes NAME VALUE: GPU 0's hits reach exactly that.
total_becomes() {
	eventually 60 series_is events_total 0 "$2"
	is "$1" "$(series events_total 0)" "$2"
}

scrape() {
	busybox wget -q -O served http://127.0.0.1:9100/metrics 2>/dev/null
}

mkdir textfiles
busybox ip link set lo up
prometheus-node-exporter --web.listen-address=127.0.0.1:9100 --collector.disable-defaults \
	--collector.textfile --collector.textfile.directory=textfiles 2>node-exporter.log &
node_exporter=$!
start_feeder 0
start_feeder 1
roll n other

amdgpu-perf export --prometheus $file --influx -e TCC_HIT,TCC_MISS -M L2CacheHit,CU_NUM -I 500 \
	>lines 2>notes &
exporter=$!
total_becomes "the first file says that counting has begun" 0
feed 0 "TCC:17=$n"
feed 1 "TCC:17=$other"
total_becomes "the total is the load" $((32 * n))
eventually 60 series_is events_total 1 $((32 * other))
is "and is whole" "$(series event_coverage_ratio 0)" 1

is "promtool accepts the file" "$(promtool check metrics <$file 2>&1; echo $?)" 0
eventually 120 scrape
like "node_exporter reads it" "$(<served)" $'\nnode_textfile_scrape_error 0\n'
is "and serves each GPU's total exactly" \
	"$(printf '%.0f ' "$(series events_total 0 served)" "$(series events_total 1 served)")" \
	"$((32 * n)) $((32 * other)) "
like "under its PCI address" "$(grep '^amdgpu_perf_events_total.*gpu="1"' served)" \
	"pci_address=\"$(<"$PMUS/amdgpu_tcc_1/caps/pci_address")\""
kill $node_exporter

# Events that the exporter counts already need no counter of their own, and so no restart.
is "perf stat counts beside it" \
	"$(counts -e 'amdgpu_tcc_0/TCC_HIT/,amdgpu_tcc_0/TCC_MISS/' -- bash -c "feed 0 TCC:17=$n")" \
	"$((32 * n)) 0"
is "unscaled" "$(coverage)" '100.00 100.00'
total_becomes "the exporter saw that load too" $((64 * n))
is "and lost nothing" "$(series event_coverage_ratio 0)" 1

cut_off
ok "without the daemon, the GPU is down" eventually 60 series_is up 0 0
is "and its total stays" "$(series events_total 0)" $((64 * n))
feed 0 "TCC:17=$other"
reconnect
ok "with a new daemon it counts again" eventually 60 series_is event_recent_coverage_ratio 0 1
feed 0 "TCC:17=$n"
total_becomes "on top of the old total" $((96 * n))
like "whose coverage shows the gap" "$(series event_coverage_ratio 0)" '^0\.[0-9]'

# A reset ends the applications that have the GPU open.
stop_feeders
gpu-ctl --gpu 0 reset
start_feeder 0
eventually 60 state_is 0 counting
eventually 60 cat "$PMUS/amdgpu_tcc_0/sync" >/dev/null 2>&1
ok "after a reset it counts again" eventually 60 series_is event_recent_coverage_ratio 0 1
feed 0 "TCC:17=$n"
kill $exporter
wait $exporter
is "SIGTERM ends it, with the last load in the total" "$? $(series events_total 0)" "0 $((128 * n))"
is "no other file is left" "$(ls -A textfiles)" amdgpu.prom
stop_feeders

is "each line has one field, as ClusterCockpit needs" \
	"$(grep -Ev '^\w+(,[a-z-]+=[^ ,=]+)+ value=[0-9.e-]+i? [0-9]{19}$' lines)" ''
totals=$(sed -n 's/^TCC_HIT,.*gpu=0,.* value=\([0-9]*\)i .*/\1/p' lines)
ok "the total never fell" sort --check -n <<<"$totals"
is "and ends as in the file" "$(tail -n 1 <<<"$totals")" $((128 * n))
like "a metric is a gauge of the interval that had the load" "$(<lines)" \
	'L2CacheHit,[^ ]*gpu=0,[^ ]*,unit=% value=100 '

finish
