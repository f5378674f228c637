// Interrupts each statement at several moments, and prints the longest wait in milliseconds.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "sqlite3.h"

static sqlite3 *db;
static double interrupted_at;

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1e3 + t.tv_nsec / 1e6;
}

static void *interrupt_after(void *milliseconds) {
  usleep(1000 * (long)milliseconds);
  interrupted_at = now();
  sqlite3_interrupt(db);
  return NULL;
}

int main(int argc, char **argv) {
  sqlite3_open(argv[2], &db);
  sqlite3_enable_load_extension(db, 1);
  if (sqlite3_load_extension(db, argv[1], NULL, NULL)) return 2;
  for (int i = 3; i < argc; i++) {
    double longest = -1;
    for (long delay = 20; delay < 2000; delay = delay * 3 / 2) {
      pthread_t thread;
      pthread_create(&thread, NULL, interrupt_after, (void *)delay);
      int code = sqlite3_exec(db, argv[i], NULL, NULL, NULL);
      double ended = now();
      pthread_join(thread, NULL);
      if (code != SQLITE_INTERRUPT && code != SQLITE_OK) return printf("%s\n", sqlite3_errmsg(db)), 3;
      if (ended - interrupted_at > longest) longest = ended - interrupted_at;
      if (sqlite3_exec(db, "SELECT hmm_loglik('m0', '[0]')", NULL, NULL, NULL)) return 4;
      if (code == SQLITE_OK) break;
    }
    printf("%.1f ms: %s\n", longest, argv[i]);
  }
  return sqlite3_close(db);
}
