// Joining a connection, and refusing the hosts that cannot be served safely.
#ifndef _WIN32
#include <pthread.h>
#endif

#include "_cgo_export.h"
#include "bridge.h"

SQLITE_EXTENSION_INIT1

volatile int bridge_forked;

const char bridge_fork_message[] =
    "this process was forked after the extension was loaded, and the extension's threads did not survive; "
    "on Linux, open a new connection and load it there; otherwise load it only after forking, or start workers with spawn or exec";

// The Go runtime starts when the library is mapped, so that is when a fork begins to matter.
#ifndef _WIN32
static void note_fork(void) { bridge_forked = 1; }

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, note_fork); }
#endif

// adopt reports whether api belongs to the one copy of SQLite that this library serves.
static int adopt(const sqlite3_api_routines *api) {
  const sqlite3_api_routines *first = NULL;
  return __atomic_compare_exchange_n(&sqlite3_api, &first, api, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) || first == api;
}

int bridge_load(sqlite3 *db, char **error, const sqlite3_api_routines *api, uintptr_t setup) {
  if (!api) return SQLITE_ERROR;
  const char *refusal = NULL;
  if (bridge_forked) {
    refusal = bridge_fork_message;
  } else if (api->libversion_number() < 3031000) {
    refusal = "this extension needs SQLite 3.31 or later; upgrade the host's SQLite";
  } else if (!adopt(api)) {
    refusal = "another copy of SQLite in this process has already loaded the extension; use one SQLite library for all connections";
  }
  if (refusal) {
    *error = api->mprintf("%s", refusal);
    return SQLITE_ERROR;
  }
  bridge_conn *conn = calloc(1, sizeof *conn);
  if (!conn) return SQLITE_NOMEM;
  conn->db = db;
  conn->references = 1;
  conn->hosted = !setup;
  char *message = NULL;
  (void)BRIDGE_CALL(conn, BRIDGE_NOW, message = goLoad(conn, setup));
  bridge_release(conn);
  if (!message) return SQLITE_OK;
  *error = sqlite3_mprintf("%s", message);
  free(message);
  return SQLITE_ERROR;
}

// Each registered function and module holds a reference, since SQLite destroys them in any order.
void bridge_release(bridge_conn *conn) {
  if (--conn->references > 0) return;
  (void)BRIDGE_CALL(conn, BRIDGE_NOW, goClose(conn));
  bridge_free_frame(conn->spare);
  free(conn);
}

static __thread uintptr_t gate;

void bridge_set_gate(uintptr_t setup) { gate = setup; }

int bridge_load_if_gated(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
  return gate ? bridge_load(db, error, api, gate) : SQLITE_OK;
}
