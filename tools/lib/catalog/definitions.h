/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Definitions as files give them, for all chips, and how they get into a catalog. */
#ifndef CATALOG_DEFINITIONS_H
#define CATALOG_DEFINITIONS_H

#include <util/util.h>

#include "catalog.h"

#define DEFINITIONS_MAX_FILES	    64
#define DEFINITIONS_MAX_NAME	    128
#define DEFINITIONS_MAX_PER_SECTION 5000
/* In all sections together, the inherited ones included. */
#define DEFINITIONS_MAX		    200000

enum attribute {
	ATTRIBUTE_NAME,
	ATTRIBUTE_BLOCK,
	ATTRIBUTE_EVENT,
	ATTRIBUTE_EXPR,
	ATTRIBUTE_LIKE,
	/* From here on, those that say what a name means. */
	ATTRIBUTE_DESCR,
	ATTRIBUTE_UNIT,
	ATTRIBUTE_GROUP,
	ATTRIBUTE_GATED,
	ATTRIBUTE_KIND,
	ATTRIBUTE_RATE,
	ATTRIBUTES,
};

extern const char *const attribute_names[ATTRIBUTES];

/* An attribute that is not given is NULL. */
struct definition {
	const char *attributes[ATTRIBUTES];
	const char *file;
	unsigned int line;
	/* That of the name, if it stands apart. */
	unsigned int name_line;
};

/* Sections of the XML that are no chip's. */
#define SECTION_GLOBAL	 "global"
#define SECTION_GLOSSARY "glossary"
#define SECTION_PORTABLE "portable"

/**
 * struct definitions - all that one file and its includes define
 * @strict: they are the project's own, so what a user gets away with is an error
 * @incomplete: an include was left out
 * @sections: by name, in lower case
 * @size: towards DEFINITIONS_MAX
 * @strings: holds the definitions' text
 * @notes: for the user
 */
struct definitions {
	bool strict;
	bool incomplete;
	GHashTable *sections;
	unsigned int size;
	GStringChunk *strings;
	GPtrArray *notes;
};

struct definitions *definitions_new(bool strict);
void definitions_free(struct definitions *all);

typedef struct definitions Definitions;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Definitions, definitions_free)

/* The struct definition of a section, in order, or NULL if there is no such section. */
const GPtrArray *definitions_section(const struct definitions *all, const char *section);
/* The first of that name in a section, or NULL. */
const struct definition *definitions_find(const struct definitions *all, const char *section,
					  const char *name);

/* For the readers. Adding checks all that does not depend on the chip, and copies. */
void definitions_open(struct definitions *all, const char *section);
bool definitions_add(struct definitions *all, const char *section,
		     const struct definition *definition, GError **error);
bool definitions_inherit(struct definitions *all, const char *section, const char *base,
			 const char *file, unsigned int line, GError **error);

/* Either format. @text is the file's, from text_read_file(). */
bool definitions_read(struct definitions *all, const char *path, const char *text, GError **error);
bool definitions_read_xml(struct definitions *all, const char *path, const char *text,
			  GError **error);
bool definitions_read_yaml(struct definitions *all, const char *path, const char *text,
			   GError **error);

/* The generator writes these. They end with an entry that has no chip. */
struct catalog_builtin {
	const char *chip;
	const struct definition *definitions;
	unsigned int count;
};

extern const struct catalog_builtin catalog_builtins[];

/* 9 for gfx90a, 10 for gfx1030. */
unsigned int catalog_generation(const struct amdgpu_perf_chip *chip);

struct catalog *catalog_new_empty(const struct amdgpu_perf_chip *chip);
/* Replaces any entry of that name. The strings of @definition must outlive the catalog. */
bool catalog_define(struct catalog *catalog, const struct definition *definition, bool builtin,
		    GError **error);
/* Lays a user's definitions over the catalog, which takes them over. */
void catalog_add_definitions(struct catalog *catalog, struct definitions *all);
/* By the exact name, or NULL. */
const struct catalog_entry *catalog_get(const struct catalog *catalog, const char *name);
/* The entries that have this name in some letter case. */
const GSList *catalog_get_any_case(const struct catalog *catalog, const char *name);
/* Levenshtein's, blind to case. @b has at most DEFINITIONS_MAX_NAME characters. */
unsigned int catalog_distance(const char *a, const char *b);
/* suggest.c: appends "; nearest: " and the names, if there are any, to @message. */
void catalog_suggest(GString *message, const struct catalog *catalog, const char *name);
/* TCC_EA0_X for TCC_EA_X, and the reverse; else NULL. */
char *catalog_other_port(const char *name);

#endif /* CATALOG_DEFINITIONS_H */
