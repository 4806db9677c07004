#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# The emulated GPU waits and stamps as ROCr expects: see tests/emu/guest/test-packets.c.

exec test-packets
