//go:build unix

#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/sendfile.h>
#include <sys/syscall.h>
#endif

#include "process.h"

static struct rlimit open_files;
static int knows_open_files;
static char own_path[PATH_MAX]; // absolute, since the host may change its directory

static pthread_mutex_t copy_lock = PTHREAD_MUTEX_INITIALIZER;
static entry_point copy;
static int generation; // how many forks lie between this process and the one that loaded the library

static void forget_copy(void) {
  copy_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  copy = NULL;
  generation++;
}

void process_before_runtime(void) {
  knows_open_files = getrlimit(RLIMIT_NOFILE, &open_files) == 0;
  Dl_info self;
  if (!dladdr((void *)process_before_runtime, &self) || !realpath(self.dli_fname, own_path)) own_path[0] = 0;
  pthread_atfork(NULL, NULL, forget_copy);
}

// Go raises the limit on open files, which breaks hosts that use select, and which their children inherit.
void process_after_init(void) {
  if (knows_open_files) setrlimit(RLIMIT_NOFILE, &open_files);
}

#ifdef __linux__

// Go links the library so that it is never unloaded.
void process_pin_library(void) {}

// The loader knows a library by its file and by its name, so the copy has its own of both.
static entry_point open_copy(void) {
  const int close_on_exec = 1, most_bytes = 1 << 30;
  int from = open(own_path, O_RDONLY | O_CLOEXEC), to = syscall(SYS_memfd_create, "sqlite-hmm", close_on_exec);
  ssize_t sent = from < 0 || to < 0 ? -1 : 1;
  while (sent > 0) sent = sendfile(to, from, NULL, most_bytes);
  char name[PATH_MAX];
  int end = snprintf(name, sizeof name, "/proc/self/fd");
  for (int i = 0; i < generation && end < PATH_MAX / 2; i++) end += snprintf(name + end, sizeof name - end, "/.");
  snprintf(name + end, sizeof name - end, "/%d", to);
  void *library = sent == 0 ? dlopen(name, RTLD_NOW | RTLD_LOCAL) : NULL;
  if (from >= 0) close(from);
  if (to >= 0) close(to);
  return library ? (entry_point)dlsym(library, "sqlite3_hmm_init") : NULL;
}

entry_point process_load_copy(void) {
  pthread_mutex_lock(&copy_lock);
  if (!copy) copy = open_copy();
  entry_point found = copy;
  pthread_mutex_unlock(&copy_lock);
  return found;
}

#else

void process_pin_library(void) {
  static void *pinned;
  if (!pinned) pinned = dlopen(own_path, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
}

entry_point process_load_copy(void) { return NULL; }

#endif
