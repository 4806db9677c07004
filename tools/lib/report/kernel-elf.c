// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* perf takes the name of a sample from the symbols of an ELF file. This finds or makes that file. */
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <util/stream.h>

#include "fields.h"
#include "recording-files.h"

#ifndef EM_AMDGPU
#define EM_AMDGPU 224
#endif

#define SECTION_NAMES "\0.text\0.symtab\0.strtab"

enum {
	TEXT = 1,
	SYMBOLS,
	STRINGS,
	NR_SECTIONS
};

/* A file with one function, whose name follows it. Each address is its own offset. */
struct stub {
	Elf64_Ehdr header;
	Elf64_Phdr segment;
	Elf64_Shdr sections[NR_SECTIONS];
	Elf64_Sym symbols[2];
	char text[8];
};

static bool read_at(int fd, void *to, size_t size, uint64_t offset)
{
	return pread(fd, to, size, offset) == (ssize_t)size;
}

static bool find_segment(struct kernel_code *code, const struct kernel *kernel)
{
	int fd = kernel->code_object ? open(kernel->code_object, O_RDONLY | O_CLOEXEC) : -1;
	Elf64_Ehdr header;
	Elf64_Phdr segment;
	bool is_elf, found = false;

	if (fd < 0)
		return false;
	is_elf = read_at(fd, &header, sizeof(header), 0) &&
		 !memcmp(header.e_ident, ELFMAG, SELFMAG) && header.e_ident[EI_CLASS] == ELFCLASS64;
	for (unsigned int i = 0; is_elf && !found && i < header.e_phnum; i++)
		found = read_at(fd, &segment, sizeof(segment),
				header.e_phoff + (uint64_t)i * header.e_phentsize) &&
			segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
			kernel->entry - segment.p_vaddr < segment.p_filesz &&
			segment.p_filesz <= UINT32_MAX;
	close(fd);
	if (found)
		*code = (struct kernel_code){ g_strdup(kernel->code_object), segment.p_offset,
					      segment.p_filesz, kernel->entry - segment.p_vaddr };
	return found;
}

static void write_stub(FILE *file, const char *name)
{
	const size_t text = offsetof(struct stub, text), size = sizeof(struct stub) - text;
	struct stub stub = {
		.header = {
			.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
				     GUINT16_TO_LE(1) == 1 ? ELFDATA2LSB : ELFDATA2MSB,
				     EV_CURRENT },
			.e_type = ET_DYN,
			.e_machine = EM_AMDGPU,
			.e_version = EV_CURRENT,
			.e_phoff = offsetof(struct stub, segment),
			.e_shoff = offsetof(struct stub, sections),
			.e_ehsize = sizeof(Elf64_Ehdr),
			.e_phentsize = sizeof(Elf64_Phdr),
			.e_phnum = 1,
			.e_shentsize = sizeof(Elf64_Shdr),
			.e_shnum = NR_SECTIONS,
			.e_shstrndx = STRINGS,
		},
		.segment = { PT_LOAD, PF_R | PF_X, text, text, text, size, size, 1 },
		.sections = {
			[TEXT] = { sizeof(""), SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, text, text,
				   .sh_size = size },
			[SYMBOLS] = { sizeof("\0.text"), SHT_SYMTAB,
				      .sh_offset = offsetof(struct stub, symbols),
				      .sh_size = sizeof(stub.symbols), .sh_link = STRINGS,
				      .sh_info = 1, .sh_entsize = sizeof(Elf64_Sym) },
			[STRINGS] = { sizeof("\0.text\0.symtab"), SHT_STRTAB,
				      .sh_offset = sizeof(stub),
				      .sh_size = sizeof(SECTION_NAMES) + strlen(name) + 1 },
		},
		.symbols[1] = { sizeof(SECTION_NAMES), ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
				STV_DEFAULT, TEXT, text, size },
	};

	fwrite(&stub, sizeof(stub), 1, file);
	fwrite(SECTION_NAMES, sizeof(SECTION_NAMES), 1, file);
	fwrite(name, strlen(name) + 1, 1, file);
}

bool kernel_code_find(struct kernel_code *code, const struct kernel *kernel, const char *folder,
		      GError **error)
{
	g_autofree char *file = g_strdup_printf("kernel-%u.elf", kernel->id);
	g_autofree char *name = printable(kernel->name);
	struct stream stream = {};
	bool ok;

	if (find_segment(code, kernel))
		return true;
	ok = stream_open(&stream, folder, file, error);
	if (ok)
		write_stub(stream.file, name);
	*code = (struct kernel_code){ g_canonicalize_filename(stream.path, NULL),
				      offsetof(struct stub, text),
				      sizeof(struct stub) - offsetof(struct stub, text), 0 };
	return stream_close(&stream, error) && ok;
}
