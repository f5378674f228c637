// Opens, loads, queries and closes many times, then makes many calls on one
// connection. After each tenth it prints what a leak would raise.
#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sqlite3.h"

static const char *library, *database;

static const struct {
  const char *sql;
  int fails;
} calls[] = {
    {"SELECT hmm_viterbi('weather', '[\"dry\",\"damp\"]')", 0},
    {"SELECT hmm_viterbi('weather', '[\"Dry\"]')", 1},
    {"SELECT hmm_prob('nowhere', '[]')", 1},
    {"SELECT * FROM hmm_steps('m0', '[0,1,1]', '[1.5,\"2.5\",\"x\"]') LIMIT 1", 0},
    {"SELECT * FROM hmm_paths('m0', '[0,1,1]', 5) LIMIT 2", 0},
    {"SELECT * FROM hmm_runs('m0', '[0,')", 1},
    {"SELECT hmm_loglik('m0', key, value) FROM json_each('[0,1,1]')", 0},
    {"CREATE TEMP TABLE IF NOT EXISTS r AS SELECT key % 3 g, value v FROM json_each('[0,1,1,0,1,\"bad\",0]');"
     "CREATE VIRTUAL TABLE IF NOT EXISTS temp.d USING hmm(r, model='m0', by=g, value=v);"
     "SELECT probs, p_value FROM r LEFT JOIN d ON d.rowid = r.rowid WHERE r.g < 2; SELECT state FROM d LIMIT 1;"
     "SELECT hmm_loglik('m0', rowid, v) OVER (ORDER BY rowid ROWS 1 PRECEDING) FROM r LIMIT 2; SELECT state FROM d", 1},
    {"SELECT * FROM hmm_estimates('m0'), hmm_summary('m0') LIMIT 3", 0},
    {"SELECT hmm_seq(value, key) FROM json_each('[1,1]')", 1},
    {"SELECT hmm_seq(1, printf('%.5000c', 'x'))", 0},
    {"SELECT hmm_fit(value, '{\"init\":\"m0\",\"max_iter\":1}') FROM json_each('[[0,1],[1,1]]')", 0},
};
enum { CALLS = sizeof calls / sizeof *calls };

static void require(int condition, sqlite3 *db, const char *what) {
  if (condition) return;
  printf("%s: %s\n", what, sqlite3_errmsg(db));
  exit(2);
}

static sqlite3 *connect_to(void) {
  sqlite3 *db;
  sqlite3_open(database, &db);
  sqlite3_enable_load_extension(db, 1);
  require(sqlite3_load_extension(db, library, NULL, NULL) == SQLITE_OK, db, "load");
  return db;
}

static void call(sqlite3 *db, int which) {
  int failed = sqlite3_exec(db, calls[which].sql, NULL, NULL, NULL) != SQLITE_OK;
  require(failed == calls[which].fails, db, calls[which].sql);
}

static int print_debug(void *unused, int columns, char **values, char **names) { return printf("\"debug\":%s}\n", values[0]) < 0; }

// The Go runtime opens two anonymous descriptors for good at its first timer, whenever that comes.
static int count_files(void) {
  int files = 0;
  DIR *open_files = opendir("/proc/self/fd");
  for (struct dirent *entry; (entry = readdir(open_files));) {
    char target[12] = "";
    files += readlinkat(dirfd(open_files), entry->d_name, target, sizeof target - 1) > 0 && strcmp(target, "anon_inode:") != 0;
  }
  closedir(open_files);
  return files;
}

static void report(const char *phase, sqlite3 *db) {
  long resident = 0;
  FILE *statm = fopen("/proc/self/statm", "r");
  require(fscanf(statm, "%*d %ld", &resident) == 1, db, "statm");
  fclose(statm);
  printf("{\"phase\":\"%s\",\"files\":%d,\"resident\":%ld,\"malloc\":%zu,", phase, count_files(), resident * 4096, mallinfo2().uordblks);
  sqlite3_exec(db, "SELECT hmm_debug()", print_debug, NULL, NULL);
}

int main(int argc, char **argv) {
  library = argv[1];
  database = argv[2];
  int cycles = atoi(argv[3]), total = atoi(argv[4]);
  for (int i = 1; i <= cycles; i++) {
    sqlite3 *db = connect_to();
    for (int which = 0; which < CALLS; which++) call(db, which);
    if (i % (cycles / 10) == 0) report("cycles", db);
    // Some hosts finalize every statement they can find.
    while (i % 2 && sqlite3_next_stmt(db, NULL)) sqlite3_finalize(sqlite3_next_stmt(db, NULL));
    require(sqlite3_close(db) == SQLITE_OK, db, "close");
  }
  sqlite3 *db = connect_to();
  for (int i = 1; i <= total; i++) {
    call(db, i % CALLS);
    if (i % (total / 10) == 0) report("calls", db);
  }
  require(sqlite3_close(db) == SQLITE_OK, db, "close");
  return 0;
}
