# SPDX-License-Identifier: GPL-2.0-only OR MIT

USERS_SOURCES := tools/lib/users/message.c
