#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The tests of faults/limits.c.
#
# machines: mi200
# machines-all: in-tree

paranoid=/proc/sys/kernel/perf_event_paranoid
trap 'echo $was >$paranoid; gpu-ctl clear' EXIT
was=$(<$paranoid)
echo 0 >$paranoid
test-limits --tap
