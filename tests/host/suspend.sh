#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# A suspend under open events. It has a guest of its own, because the directory
# that the other guest tests log to does not survive one.
#
# only: test-all
# timeout: 900

exec tests/vm/run --route queue --gpus gfx90a tests/guest/faults.sh suspend
