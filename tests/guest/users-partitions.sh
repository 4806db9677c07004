#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# A user with one partition can count only while no other user is on any partition of the GPU.
#
# machines-all: mi300x-cpx
# timeout: 900

# shellcheck source=tests/daemon/users.sh
. "$(dirname "$0")/../daemon/users.sh"

gpu=$(address 0)
mapfile -t nodes < <(sed -n 's|^drm_render_minor \([1-9]\)|/dev/dri/renderD\1|p' \
	/sys/class/kfd/kfd/topology/nodes/*/properties)
but_first=${nodes[*]:1} but_last=${nodes[*]:0:7}

allow_users
is "Ann counts her waves on the first partition" \
	"$(value without "$but_first" "${ann[@]}" -- -- kfd-client "$gpu" closed 7)" 7@1
is "and Bob his on the last" \
	"$(value without "$but_last" "${bob[@]}" -- -- kfd-client "$gpu" closed 9)" 9@1

without "$but_first" "${ann[@]}" amdgpu-perf stat --json -e SQ_WAVES -- \
	sh -c 'echo >ready; read -r line <go' >run.json &
read -rt 120 <>ready
without "$but_last" "${bob[@]}" kfd-client "$gpu" closed 900
echo >go
wait $!
like "his visit to the last ends her counting" "$(jq -r '"\(.value) \(.reason)"' run.json)" \
	"^null $arrived"

is "without any partition she is refused" "$(value without "${nodes[*]}" "${ann[@]}" -- -- true)" ''
like "and told why" "$(<said)" 'this user cannot open it'

clean_up
finish
