#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The tests of abi.c. The GPU is made slow, so that a missed wait loses counts.
#
# machines: mi200 mi200-debugfs mi200-6.12 mi200-6.1 mi200-no-task-work
# machines-all: mi200-6.12-no-task-work mi200-6.1-no-task-work debug

rig-daemon restart LD_PRELOAD=/usr/local/lib/slow-bridge.so >&2
exec test-abi --tap --seed=R02S00000001000000020000000300000004
