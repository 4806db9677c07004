#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# A suspend under open events. It has a guest of its own, because the directory
# that the other guest tests log to does not survive one. Nor do the ports that carry
# the guest's output and status, so their driver is bound again before the results go out.
#
# only: test-all
# timeout: 900

exec tests/vm/run --route queue --gpus gfx90a <<'EOF'
bash /tests/guest/faults.sh suspend >results 2>&1
status=$?
driver=/sys/bus/virtio/drivers/virtio_console
device=$(basename $driver/virtio*)
echo "$device" >$driver/unbind
echo "$device" >$driver/bind
until [ -c /dev/vport*p3 ]; do sleep 0.1; done
cat results >/dev/vport*p1
exit $status
EOF
