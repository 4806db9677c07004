# SPDX-License-Identifier: GPL-2.0-only OR MIT

STATUS_SOURCES := $(wildcard tools/lib/status/*.c)
