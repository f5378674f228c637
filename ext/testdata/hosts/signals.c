// Installs signal handlers without SA_ONSTACK after loading, before and during fits, and floods the process with signals.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "sqlite3.h"

static volatile int done, handled;

// Like any real handler it needs some stack, and more than a goroutine has to spare.
static void handle(int number) {
  volatile char frame[8 << 10];
  for (size_t i = 0; i < sizeof frame; i++) frame[i] = (char)number;
  handled++;
}

static void install(int number) {
  struct sigaction action = {.sa_handler = handle, .sa_flags = SA_RESTART};
  sigaction(number, &action, NULL);
}

static void *flood(void *caller) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  usleep(30000);
  for (int round = 0; !done; round++) {
    if (round % 100 == 0) install(SIGUSR1);
    pthread_kill(*(pthread_t *)caller, SIGUSR1);
    kill(getpid(), SIGUSR1);
    kill(getpid(), SIGCHLD);
    usleep(100);
  }
  return NULL;
}

static int polls;

static int stop_soon(void *unused) { return done = done || ++polls > 150; }

int main(int argc, char **argv) {
  sqlite3 *db;
  sqlite3_open(":memory:", &db);
  sqlite3_enable_load_extension(db, 1);
  if (sqlite3_load_extension(db, argv[1], NULL, NULL)) return 2;
  sqlite3_exec(db, "CREATE TABLE t AS SELECT hmm_split(hex(randomblob(10000)), '') obs", NULL, NULL, NULL);
  install(SIGCHLD);
  pthread_t self = pthread_self(), thread;
  pthread_create(&thread, NULL, flood, &self);
  sqlite3_progress_handler(db, 1000, stop_soon, NULL);
  int code = sqlite3_exec(db, "SELECT hmm_fit(obs, '{\"states\": 20, \"family\": \"categorical\", \"tol\": 0}') FROM t", NULL, NULL, NULL);
  done = 1;
  pthread_join(thread, NULL);
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  printf("%s, signals handled: %d, left blocked: %d\n", sqlite3_errstr(code), handled > 0, sigismember(&mask, SIGUSR1));
  return sqlite3_close(db);
}
