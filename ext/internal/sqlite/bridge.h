// The C half of the binding. It unpacks arguments and delivers results, so that
// a call crosses into Go once, and serves table rows from batches that Go fills.
#ifndef BRIDGE_H
#define BRIDGE_H

#include <stdint.h>
#include <stdlib.h>

#include "sqlite3ext.h"

enum {
  BRIDGE_JSON = 6,        // text with the JSON subtype, after SQLite's five types
  BRIDGE_STATIC_JSON = 7, // the same, ending in NUL, in memory that outlives the statement
  BRIDGE_OWNED_JSON = 8,  // likewise, in memory from bridge_allocate that SQLite takes over
  BRIDGE_DELIVERED = 9,   // the result has been set already
  BRIDGE_MAX_ARGS = 8,
  BRIDGE_INLINE_TEXT = 2048,
  BRIDGE_BATCH_ROWS = 128,
  BRIDGE_MAX_KEPT = 160,
};

typedef struct {
  int32_t type, size;
  uint64_t number; // the bits of an integer or a double; in a batch, the offset of text
  const char *bytes;
} bridge_value;

typedef struct {
  sqlite3 *db;
  uintptr_t handle;
  int references;
  uint64_t clock; // ticks when a statement starts, or finds that rows have changed
  int keeper_connected;
  int hosted;  // whether the library was loaded, rather than built into a Go program
  int holding; // whether a long call is holding signals back
  int64_t guarded_at;
  sqlite3_stmt *kept[BRIDGE_MAX_KEPT];
} bridge_conn;

// One run of a statement that calls our functions.
typedef struct {
  bridge_conn *conn;
  uint64_t since;
  int changes, references, running, failed;
} bridge_run;

typedef struct {
  sqlite3_context *context;
  uintptr_t function, aggregate;
  bridge_run *run; // NULL if unknown
  uint64_t since;
  uintptr_t pinned; // what an earlier call pinned to the first argument, if that is constant
  int argc;
  bridge_value args[BRIDGE_MAX_ARGS], result;
  char text[BRIDGE_INLINE_TEXT];
} bridge_call;

typedef struct {
  bridge_conn *conn;
  uintptr_t handle;
  const char *schema;
  int columns, arguments, required;
  unsigned lookups; // the columns by which Go can find rows
} bridge_table;

typedef struct {
  sqlite3_vtab_cursor base;
  bridge_table *table;
  uintptr_t handle;
  uint64_t since;
  int row, rows, more;
  char *text;
  size_t text_capacity;
  bridge_value *cells; // per row, the columns and then the rowid
} bridge_cursor;

// The parts of a plan's idxNum.
enum { BRIDGE_LOOKUP_SHIFT = 4, BRIDGE_COLUMNS_SHIFT = 9 };

// load.c
int bridge_load(sqlite3 *db, char **error, const sqlite3_api_routines *api, uintptr_t setup);
int bridge_load_if_gated(sqlite3 *db, char **error, const sqlite3_api_routines *api);
void bridge_set_gate(uintptr_t setup);
void bridge_release(bridge_conn *conn);
extern volatile int bridge_forked;
extern const char bridge_fork_message[];

// function.c
int bridge_create_function(bridge_conn *conn, const char *name, int argc, int flags, int aggregate, uintptr_t handle);
int bridge_unpack(sqlite3_value *from, bridge_value *to);
void bridge_result(sqlite3_context *context, int type, uint64_t number, const char *bytes, int64_t size);
void *bridge_allocate(int64_t size);
void bridge_free(void *memory);
void bridge_error(sqlite3_context *context, int code, const char *message, int size);
void bridge_pin(sqlite3_context *context, uintptr_t token);

// statement.c
int bridge_create_keeper(bridge_conn *conn, const char *name);
int bridge_prepare(bridge_conn *conn, const char *sql, sqlite3_stmt **statement);
int bridge_bind(sqlite3_stmt *statement, int index, int type, uint64_t number, const char *bytes, int size);
int bridge_step(bridge_conn *conn, sqlite3_stmt *statement, bridge_value *row, int *columns, int *recompiled);
void bridge_done(sqlite3_stmt *statement, int keep);
int bridge_exec(bridge_conn *conn, const char *sql);
int bridge_interrupted(bridge_conn *conn);
int bridge_autocommit(bridge_conn *conn);
const char *bridge_database(bridge_conn *conn, int index);
const char *bridge_message(bridge_conn *conn);
const char *bridge_version(void);

// signals.c
void bridge_guard_handlers(bridge_conn *conn, int now);
void bridge_hold_signals(bridge_conn *conn);
void bridge_admit_signals(bridge_conn *conn);

// table.c
int bridge_create_table(const char *name, bridge_table *table);
void bridge_cursor_error(bridge_cursor *cursor, const char *message, int size);

#endif
