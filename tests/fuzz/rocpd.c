// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A rocpd database. Changed bytes seldom leave a database that opens, so the input is values and
 * changes for a sound one, in lines:
 *
 *	TABLE.COLUMN=TEXT	sets that column in some rows; a number is stored as one
 *	@OFFSET=TEXT		overwrites bytes of the file
 *
 * TABLE may be sqlite_master, whose column "sql" holds the views.
 */
#include <sqlite3.h>
#include <stdlib.h>

#include "reports.h"

static void set_column(sqlite3 *database, char *place, const char *text, unsigned int number)
{
	char *column = strchr(place, '.'), *end, *query;
	double value = g_ascii_strtod(text, &end);
	sqlite3_stmt *update;

	if (!column)
		return;
	*column++ = '\0';
	query = sqlite3_mprintf("UPDATE \"%w\" SET \"%w\" = ? WHERE rowid %% 3 = %u", place, column,
				number % 3);
	if (!sqlite3_prepare_v2(database, query, -1, &update, NULL)) {
		if (*end || end == text)
			sqlite3_bind_text(update, 1, text, -1, SQLITE_STATIC);
		else
			sqlite3_bind_double(update, 1, value);
		sqlite3_step(update);
		sqlite3_finalize(update);
	}
	sqlite3_free(query);
}

/* SQLite needs a file with a name. */
static char *make_database(char **lines)
{
	static char *schema;
	unsigned char *bytes;
	sqlite3_int64 size;
	sqlite3 *database;
	char *path;
	int fd;

	g_assert(schema || g_file_get_contents(FIXTURES "rocpd.sql", &schema, NULL, NULL));
	g_assert(!sqlite3_open(":memory:", &database) &&
		 !sqlite3_exec(database, schema, NULL, NULL, NULL) &&
		 !sqlite3_exec(database, "PRAGMA writable_schema = ON", NULL, NULL, NULL));
	for (unsigned int i = 0; lines[i]; i++) {
		g_auto(GStrv) sides = g_strsplit(lines[i], "=", 2);

		if (sides[0] && sides[1])
			set_column(database, sides[0], sides[1], i);
	}
	bytes = sqlite3_serialize(database, "main", &size, 0);
	for (char **line = lines; *line; line++) {
		const char *text = **line == '@' ? strchr(*line, '=') : NULL;
		size_t offset = text ? strtoul(*line + 1, NULL, 10) % size : 0;

		if (text)
			memcpy(bytes + offset, text + 1, MIN(strlen(text + 1), size - offset));
	}
	fd = g_file_open_tmp("rocpd-XXXXXX.db", &path, NULL);
	g_assert(write(fd, bytes, size) == size && !close(fd));
	sqlite3_free(bytes);
	sqlite3_close(database);
	return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct run_filter everything;
	g_autofree char *text = g_strndup((const char *)data, size);
	g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", -1);
	g_autofree char *path = make_database(lines);
	g_autoptr(GError) error = NULL;
	struct run *run = run_new(NULL);
	struct dump dump;
	bool ok;

	dump_init(&dump, run, &everything);
	ok = rocpd_read(&dump, path, &error);
	g_assert(ok == !error);
	/* Most inputs leave it readable, and a report takes longer than all the rest. */
	if (ok && size % 8 == 0)
		report_on(sample_request(), run);
	dump_clear(&dump);
	run_free(run);
	unlink(path);
	return 0;
}
