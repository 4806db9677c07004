# SPDX-License-Identifier: GPL-2.0-only OR MIT

RST2MAN ?= rst2man
MAN_PAGES := $(patsubst Documentation/%.rst,$(BUILD)/%.man,$(wildcard Documentation/man/*.rst))

$(BUILD)/man/%.man: Documentation/man/%.rst
	@mkdir -p $(@D)
	$(call quiet,MAN) $(RST2MAN) --halt=warning $< $@

.PHONY: man install uninstall dist deb rpm
man: $(MAN_PAGES)

# Through the environment, no character in a path needs quoting.
install uninstall dist deb rpm: export VERSION := $(VERSION)
install uninstall dist deb rpm: export BUILD := $(BUILD)
install uninstall: export PREFIX := $(PREFIX)

install: all man docs
	@tools/packaging/install

uninstall:
	@tools/packaging/install --undo

dist deb rpm:
	@tools/packaging/package $@
