# SPDX-License-Identifier: GPL-2.0-only OR MIT

STATUS_SOURCES := tools/lib/status/status.c
