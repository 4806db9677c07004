# SPDX-License-Identifier: GPL-2.0-only OR MIT
#
# Each of these scripts installs and builds what it needs.

.PHONY: test test-all demo bench lint format

test:
	@tests/run $(TESTS)

test-all:
	@tests/run --all $(TESTS)

demo:
	@tests/vm/run --gpus gfx90a,gfx90a tests/vm/demo

bench:
	@tests/bench/run $(PARTS)

lint:
	@scripts/lint $(FILES)

format:
	@scripts/lint --format $(FILES)
