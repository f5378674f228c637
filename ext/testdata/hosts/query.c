// The least of hosts: query LIBRARY DATABASE SQL.
#include <stdio.h>

#include "sqlite3.h"

static int print(void *unused, int columns, char **values, char **names) { return puts(values[0]) < 0; }

int main(int argc, char **argv) {
  sqlite3 *db;
  char *error = NULL;
  sqlite3_open(argv[2], &db);
  sqlite3_enable_load_extension(db, 1);
  if (sqlite3_load_extension(db, argv[1], NULL, &error) || sqlite3_exec(db, argv[3], print, NULL, &error)) return puts(error), 1;
  return sqlite3_close(db);
}
