// Keeping a host's signal handlers off Go's stacks, which are too small for them.
//
// Go adds SA_ONSTACK to the handlers that exist when it starts, but hosts install theirs at any
// time, as Node does at its first child process. So the flag is added again whenever a statement
// starts and as time passes. A long call also holds signals back, and lets them in at each poll.
#include "bridge.h"

#ifdef _WIN32

void bridge_guard_handlers(bridge_conn *conn, int check) {}
void bridge_hold_signals(bridge_conn *conn) {}
void bridge_admit_signals(bridge_conn *conn) {}
void bridge_before_runtime(void) {}
void bridge_after_runtime(void) {}

#else

#include <pthread.h>
#include <signal.h>
#include <time.h>

enum { STANDARD_SIGNALS = 32 };

// A clock that is quick to read, and ticks every few milliseconds.
static int64_t milliseconds(void) {
  struct timespec now;
#ifdef CLOCK_MONOTONIC_COARSE
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
#else
  clock_gettime(CLOCK_MONOTONIC, &now);
#endif
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// Go handles the signals that an instruction causes, and uses SIGURG and SIGPROF itself.
static int is_asynchronous(int number) {
  switch (number) {
    case SIGSEGV: case SIGBUS: case SIGFPE: case SIGILL: case SIGTRAP: case SIGABRT: case SIGSYS:
    case SIGKILL: case SIGSTOP: case SIGURG: case SIGPROF:
      return 0;
  }
  return 1;
}

static void add_onstack(int number) {
  struct sigaction seen, changed;
  if (sigaction(number, NULL, &seen) != 0 || seen.sa_flags & SA_ONSTACK) return;
  if (seen.sa_handler == SIG_DFL || seen.sa_handler == SIG_IGN) return;
  changed = seen;
  changed.sa_flags |= SA_ONSTACK;
  sigaction(number, &changed, &seen);
  // Another thread may have installed a handler in between, which must stay.
  if (seen.sa_handler != changed.sa_handler) {
    seen.sa_flags |= SA_ONSTACK;
    sigaction(number, &seen, NULL);
  }
}

// bridge_guard_handlers checks every signal once the clock has ticked, and the standard ones also for BRIDGE_NOW.
void bridge_guard_handlers(bridge_conn *conn, int check) {
  if (!conn->hosted) return;
  int64_t time = milliseconds();
  int end = time != conn->guarded_at ? NSIG : check == BRIDGE_NOW ? STANDARD_SIGNALS : 0;
  conn->guarded_at = time;
  for (int number = 1; number < end; number++) {
    if (is_asynchronous(number) || number == SIGPROF) add_onstack(number);
  }
}

static __thread sigset_t admitted; // the thread's own mask, while signals are held

static void hold(void) {
  sigset_t held;
  sigfillset(&held);
  for (int number = 1; number < STANDARD_SIGNALS; number++) {
    if (!is_asynchronous(number)) sigdelset(&held, number);
  }
  // Go's own threads always take SIGCHLD, so holding it here would only send it to them.
  sigdelset(&held, SIGCHLD);
  pthread_sigmask(SIG_BLOCK, &held, &admitted);
}

static void admit(void) { pthread_sigmask(SIG_SETMASK, &admitted, NULL); }

void bridge_hold_signals(bridge_conn *conn) {
  if (!conn->hosted || conn->holding) return;
  conn->holding = 1;
  hold();
}

void bridge_admit_signals(bridge_conn *conn) {
  if (!conn->holding) return;
  conn->holding = 0;
  admit();
}

// Go's own threads keep the mask of the thread that loaded the library, so these bracket its start.
void bridge_before_runtime(void) { hold(); }

void bridge_after_runtime(void) { admit(); }

#endif
