// A host for systems without a shell: it runs the statements on standard input, and prints the rows of each.
// A third argument has it first open, load, query and close so many times.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "sqlite3.h"

static const char separator[] = "~~~\n";

static sqlite3 *connect_to(const char *library, const char *database) {
  sqlite3 *db;
  char *error;
  sqlite3_open(database, &db);
  sqlite3_enable_load_extension(db, 1);
  if (sqlite3_load_extension(db, library, NULL, &error) == SQLITE_OK) return db;
  puts(error);
  exit(2);
}

static int add_row(void *rows, int columns, char **values, char **names) {
  for (int i = 0; i < columns; i++) sqlite3_str_appendf(rows, "%s%c", values[i] ? values[i] : "NULL", i + 1 < columns ? '|' : '\n');
  return 0;
}

static void run(sqlite3 *db, const char *sql) {
  sqlite3_str *rows = sqlite3_str_new(db);
  int failed = sqlite3_exec(db, sql, add_row, rows, NULL) != SQLITE_OK;
  char *text = sqlite3_str_finish(rows);
  printf("%s%s%s", failed ? "error: " : "", failed ? sqlite3_errmsg(db) : text ? text : "", separator);
  sqlite3_free(text);
}

int main(int argc, char **argv) {
#ifdef _WIN32
  _setmode(0, _O_BINARY);
  _setmode(1, _O_BINARY);
#endif
  for (int cycle = argc > 3 ? atoi(argv[3]) : 0; cycle > 0; cycle--) {
    sqlite3 *db = connect_to(argv[1], argv[2]);
    if (sqlite3_exec(db, "SELECT hmm_fit('[0.5, 1, 7, 8]', 2)", NULL, NULL, NULL) || sqlite3_close(db)) return 2;
  }
  static char input[1 << 22];
  fread(input, 1, sizeof input - 1, stdin);
  sqlite3 *db = connect_to(argv[1], argv[2]);
  for (char *sql = input, *end; sql; sql = end ? end + strlen(separator) : NULL) {
    if ((end = strstr(sql, separator))) *end = 0;
    run(db, sql);
  }
  return sqlite3_close(db);
}
