/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Every C file here is a libFuzzer target; see Documentation/dev/fuzzing.rst. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif /* FUZZ_FUZZ_H */
