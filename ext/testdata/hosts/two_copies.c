// Loads the extension into the linked SQLite, and then into a second copy.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

#include "sqlite3.h"

static int print(void *label, int columns, char **values, char **names) {
  printf("%s: %s\n", (char *)label, values[0]);
  return 0;
}

#define OTHER(name) ((__typeof__(name) *)dlsym(other, #name))

int main(int argc, char **argv) {
  sqlite3 *first, *second;
  char *error = "accepted";
  void *other = dlopen(argv[2], RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
  if (!other) return 2;
  sqlite3_open(":memory:", &first);
  sqlite3_enable_load_extension(first, 1);
  if (sqlite3_load_extension(first, argv[1], NULL, NULL)) return 3;
  OTHER(sqlite3_open)(":memory:", &second);
  OTHER(sqlite3_enable_load_extension)(second, 1);
  OTHER(sqlite3_load_extension)(second, argv[1], NULL, &error);
  printf("second copy: %s\n", error);
  sqlite3_exec(first, "SELECT hmm_split('a b')", print, "first copy", NULL);
  return OTHER(sqlite3_close)(second) || sqlite3_close(first);
}
