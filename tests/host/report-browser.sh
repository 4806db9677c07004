#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# What a real browser makes of a page in which every name is markup.
# only: test-all
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

command -v chromium >/dev/null || skip_all "there is no chromium"
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

name="x'\"></style></title><mark>&amp;"
cat >"$tmp/panel.yaml" <<END
Panel Config:
  title: &name '${name//\'/\'\'}'
  data source:
  - metric_table:
      id: 1
      title: *name
      header: {metric: *name, value: *name, type: *name}
      metric:
        *name : {value: AVG(SQ_WAVES), unit: *name, tips: *name, type: *name}
  - raw_csv_table: {id: 2, source: pmc_kernel_top.csv}
  - raw_csv_table: {id: 3, source: *name}
END
printf '%s\n' "Index,KernelName,SQ_WAVES,\"TCC_${name//\"/\"\"}[0]\"" {0,1}",\"${name//\"/\"\"}\",1,1" \
	>"$tmp/dump.csv"
ok "a page" build/bin/amdgpu-perf report -i "$tmp/panel.yaml" --from "$tmp/dump.csv" \
	--html "$tmp/page.html"

options=(--headless --disable-{gpu,quic,sync,background-networking,component-update} --no-first-run)
[ "$(id -u)" != 0 ] || options+=(--no-sandbox)
tree=$(chromium "${options[@]}" --user-data-dir="$tmp/profile" --dump-dom "file://$tmp/page.html" \
	2>/dev/null)

# A browser may write the < of an attribute's value as it is.
# shellcheck disable=SC2001
text=$(sed 's/="[^"]*"//g' <<<"$tree")
like "it has its three parts" "$text" '<figure>.*<svg.*L2 heat map.*<table.*<h4>1 x.*<table'
is "each name is text" "$(grep -oF '&lt;/title&gt;&lt;mark&gt;&amp;amp;' <<<"$text" | wc -l)" 14
unlike "and none is an element" "$text" '<mark'
finish
