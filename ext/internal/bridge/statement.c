// Statements that the extension runs on its own connection.
#include <string.h>

#include "bridge.h"

SQLITE_EXTENSION_INIT3

// A prepared statement makes sqlite3_close fail, but SQLite first disconnects
// virtual tables. The keeper is a table whose one job is to finalize ours then.
typedef struct {
  sqlite3_vtab base;
  bridge_conn *conn;
} keeper;

static int connect_keeper(sqlite3 *db, void *conn, int argc, const char *const *argv, sqlite3_vtab **out, char **error) {
  int code = sqlite3_declare_vtab(db, "CREATE TABLE x(unused)");
  if (code != SQLITE_OK) return code;
  keeper *k = calloc(1, sizeof *k);
  if (!k) return SQLITE_NOMEM;
  k->conn = conn;
  k->conn->keeper_connected = 1;
  *out = &k->base;
  return SQLITE_OK;
}

static int disconnect_keeper(sqlite3_vtab *table) {
  bridge_conn *conn = ((keeper *)table)->conn;
  for (int i = 0; i < BRIDGE_MAX_KEPT; i++) {
    bridge_finalize(conn, conn->kept[i]);
    conn->kept[i] = NULL;
  }
  conn->keeper_connected = 0;
  free(table);
  return SQLITE_OK;
}

// Planning a comparison is also the one way to learn the collation of a view's column.
static int plan_keeper(sqlite3_vtab *table, sqlite3_index_info *plan) {
  bridge_conn *conn = ((keeper *)table)->conn;
  if (plan->nConstraint > 0) sqlite3_snprintf(sizeof conn->collation, conn->collation, "%s", sqlite3_vtab_collation(plan, 0));
  return SQLITE_OK;
}

static int open_keeper(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor) {
  table->zErrMsg = sqlite3_mprintf("this table is internal to the extension and has no rows");
  return SQLITE_ERROR;
}

static void release(void *conn) { bridge_release(conn); }

int bridge_create_keeper(bridge_conn *conn, const char *name) {
  static const sqlite3_module module = {
      .xConnect = connect_keeper, .xDisconnect = disconnect_keeper, .xBestIndex = plan_keeper, .xOpen = open_keeper};
  conn->references++;
  return sqlite3_create_module_v2(conn->db, name, &module, conn, release);
}

int bridge_prepare(bridge_conn *conn, const char *sql, sqlite3_stmt **statement) {
  return sqlite3_prepare_v2(conn->db, sql, -1, statement, NULL);
}

int bridge_bind(sqlite3_stmt *statement, int index, int type, uint64_t number, const char *bytes, int size) {
  if (type == SQLITE_INTEGER) return sqlite3_bind_int64(statement, index, (sqlite3_int64)number);
  if (type == SQLITE_NULL) return sqlite3_bind_null(statement, index);
  if (type == SQLITE_BLOB) return sqlite3_bind_blob(statement, index, size ? bytes : "", size, SQLITE_TRANSIENT);
  if (type == SQLITE_FLOAT) {
    double real;
    memcpy(&real, &number, sizeof real);
    return sqlite3_bind_double(statement, index, real);
  }
  return sqlite3_bind_text(statement, index, size ? bytes : "", size, SQLITE_TRANSIENT);
}

// The value is protected: our caller, SQLite itself, holds the connection's mutex.
int bridge_column(sqlite3_stmt *statement, int column, bridge_value *value) {
  return bridge_unpack(sqlite3_column_value(statement, column), value);
}

int bridge_step(bridge_conn *conn, sqlite3_stmt *statement, bridge_value *row, int *columns, int *recompiled) {
  int holding = conn->holding;
  bridge_admit_signals(conn); // the statement may call the host's own code
  int code = sqlite3_step(statement);
  if (holding) bridge_hold_signals(conn);
  *recompiled = sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_REPREPARE, 1);
  *columns = sqlite3_data_count(statement);
  if (*columns > BRIDGE_MAX_ARGS) return SQLITE_RANGE;
  for (int i = 0; i < *columns; i++) {
    if (bridge_column(statement, i, &row[i]) != SQLITE_OK) return SQLITE_NOMEM;
  }
  return code;
}

void bridge_done(sqlite3_stmt *statement, int keep) {
  if (keep) {
    sqlite3_reset(statement);
  } else {
    sqlite3_finalize(statement);
  }
}

// Some hosts finalize every statement they can find before closing, so this looks whether one is still there.
static int is_live(bridge_conn *conn, sqlite3_stmt *statement) {
  sqlite3_stmt *live = NULL;
  while (statement && (live = sqlite3_next_stmt(conn->db, live)) && live != statement) continue;
  return live != NULL;
}

void bridge_finalize(bridge_conn *conn, sqlite3_stmt *statement) {
  if (is_live(conn, statement)) sqlite3_finalize(statement);
}

// bridge_give_back keeps a statement in a slot if that is free, and else finalizes it.
void bridge_give_back(bridge_conn *conn, sqlite3_stmt *statement, int slot) {
  if (!is_live(conn, statement)) return;
  int keep = conn->keeper_connected && slot < BRIDGE_MAX_KEPT && !conn->kept[slot];
  if (keep) conn->kept[slot] = statement;
  bridge_done(statement, keep);
}

// bridge_next_writer moves on to the next running statement that writes, and returns its text, or NULL after the last.
// One that has come to the rows of its RETURNING has done all its writing.
const char *bridge_next_writer(bridge_conn *conn, sqlite3_stmt **s) {
  while ((*s = sqlite3_next_stmt(conn->db, *s))) {
    if (sqlite3_stmt_busy(*s) && !sqlite3_stmt_readonly(*s) && !sqlite3_data_count(*s) && sqlite3_sql(*s)) {
      return sqlite3_sql(*s);
    }
  }
  return NULL;
}

int bridge_changes(bridge_conn *conn) { return sqlite3_total_changes(conn->db); }

int bridge_exec(bridge_conn *conn, const char *sql) { return sqlite3_exec(conn->db, sql, NULL, NULL, NULL); }

int bridge_interrupted(bridge_conn *conn) {
  bridge_admit_signals(conn); // a handler for Ctrl-C runs here
  bridge_guard_handlers(conn, BRIDGE_ON_TICK);
  // Older versions have no such call, but refuse any new statement while interrupted.
  int interrupted = sqlite3_libversion_number() >= 3041000 ? sqlite3_is_interrupted(conn->db)
                                                           : bridge_exec(conn, "SELECT 1") == SQLITE_INTERRUPT;
  bridge_hold_signals(conn);
  return interrupted;
}

// bridge_database returns NULL past the last database, and for all of them before SQLite 3.39.
const char *bridge_database(bridge_conn *conn, int index) {
  return sqlite3_libversion_number() >= 3039000 ? sqlite3_db_name(conn->db, index) : NULL;
}

int bridge_autocommit(bridge_conn *conn) { return sqlite3_get_autocommit(conn->db); }

const char *bridge_message(bridge_conn *conn) { return sqlite3_errmsg(conn->db); }

const char *bridge_version(void) { return sqlite3_libversion(); }
