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
  BRIDGE_OVERRAN = -1,    // in place of SQLite's code, from bridge_collect
  BRIDGE_JSON_SUBTYPE = 'J',
  BRIDGE_MAX_ARGS = 8,
  BRIDGE_INLINE_TEXT = 2048,
  BRIDGE_BATCH_ROWS = 1024,
  BRIDGE_MAX_KEPT = 512,
  BRIDGE_TEXT_SLACK = 32, // bytes that may be read past the last text of a buffer
};

typedef struct {
  int32_t type, size;
  uint64_t number; // the bits of an integer or a double
  const char *bytes;
} bridge_value;

// A buffer of values, row after row. A text or blob is an offset into text, where its size comes before its bytes.
typedef struct {
  uint8_t *types;
  uint64_t *numbers;
  char *text;
  size_t cells, cell_capacity, text_size, text_capacity;
} bridge_buffer;

// The rows of one group or window frame of an aggregate, which reach Go all at once.
typedef struct {
  bridge_buffer buffer, constant;
  size_t width, first; // cells in a row, and before the frame
  uint64_t dropped;    // rows that have left the frame
  size_t checked;      // bytes at which Go last checked the memory limit
} bridge_frame;

// Where the collector puts its arguments during one step of a query.
typedef struct {
  bridge_buffer *buffer;
  size_t limit;
  int finished, overran; // whether a group has ended, and whether another began all the same
} bridge_collection;

typedef struct {
  sqlite3 *db;
  uintptr_t handle;
  int references;
  uint64_t clock; // ticks when a statement starts, or finds that rows have changed
  int keeper_connected;
  int hosted;  // whether the library was loaded, rather than built into a Go program
  int holding; // whether a long call is holding signals back
  int64_t guarded_at;
  bridge_frame *spare; // for the next group
  bridge_collection *collecting;
  char collation[256]; // of the latest comparison with the keeper's column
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
  bridge_frame *frame;
  uintptr_t pinned; // what an earlier call pinned to the first argument, if that is constant
  int argc;
  bridge_value args[BRIDGE_MAX_ARGS], result;
  char text[BRIDGE_INLINE_TEXT];
} bridge_call;

typedef struct {
  sqlite3_vtab base;
  bridge_conn *conn;
  uintptr_t handle;
  int columns;
  int code; // of the latest call into Go
} bridge_table;

typedef struct {
  int place; // in a row of the batch's source, or -1
  // Without a place, it is computed: a value for each row of a batch, or one for all.
  bridge_buffer computed;
  uint64_t batch;
} bridge_cursor_column;

typedef struct {
  sqlite3_vtab_cursor base;
  uintptr_t handle;
  uint64_t batch; // counts them
  int row, rows, more, width;
  bridge_buffer *source;
  bridge_cursor_column *columns;    // and then the rowid
  int32_t order[BRIDGE_BATCH_ROWS]; // the row of source for each row of the batch
} bridge_cursor;

// The kinds of function.
enum { BRIDGE_SCALAR, BRIDGE_AGGREGATE, BRIDGE_ROWS, BRIDGE_WINDOW };

// When the host's signal handlers are checked: once the clock has ticked, or also now, as when a statement starts.
enum { BRIDGE_ON_TICK, BRIDGE_NOW };

// BRIDGE_CALL is the one way into Go and out again. It is false, and makes no call, in a forked child.
#define BRIDGE_CALL(conn, check, call) \
  (!bridge_forked && (bridge_guard_handlers(conn, check), (void)(call), bridge_admit_signals(conn), 1))

// load.c
int bridge_load(sqlite3 *db, char **error, const sqlite3_api_routines *api, uintptr_t setup);
int bridge_load_if_gated(sqlite3 *db, char **error, const sqlite3_api_routines *api);
void bridge_set_gate(uintptr_t setup);
void bridge_release(bridge_conn *conn);
extern volatile int bridge_forked;
extern const char bridge_fork_message[];

// function.c
int bridge_create_function(bridge_conn *conn, const char *name, int argc, int flags, int kind, int constant,
                           uintptr_t handle);
int bridge_unpack(sqlite3_value *from, bridge_value *to);
void bridge_result(sqlite3_context *context, int type, uint64_t number, const char *bytes, int64_t size);
void *bridge_allocate(int64_t size);
void bridge_free(void *memory);
char *bridge_copy_text(const char *text, int size);
void bridge_error(sqlite3_context *context, int code, const char *message, int size);
void bridge_pin(sqlite3_context *context, uintptr_t token);

// buffer.c
int bridge_reserve(bridge_buffer *buffer, size_t cells, size_t text);
int bridge_append(bridge_buffer *buffer, sqlite3_value **values, int count);
int bridge_holds(const bridge_buffer *buffer, sqlite3_value *value);
void bridge_drop(bridge_buffer *buffer, size_t cells);
void bridge_cell_result(sqlite3_context *context, const bridge_buffer *buffer, size_t cell);
void bridge_empty(bridge_buffer *buffer);
void bridge_free_frame(bridge_frame *frame);
int bridge_create_collector(bridge_conn *conn, const char *name);
int bridge_collect(bridge_conn *conn, sqlite3_stmt *statement, bridge_buffer *into, size_t limit);

static inline size_t bridge_bytes(const bridge_buffer *buffer) { return 9 * buffer->cells + buffer->text_size; }

// table.c
int bridge_create_module(bridge_conn *conn, const char *name, int is_function, uintptr_t handle);
int bridge_declare(bridge_conn *conn, const char *schema, int innocuous);
const char *bridge_constraint_collation(sqlite3_index_info *plan, int constraint);
int bridge_constraint_is_list(sqlite3_index_info *plan, int constraint, int take);
int64_t bridge_constraint_integer(sqlite3_index_info *plan, int constraint);
int bridge_list_item(sqlite3_value *list, int first, bridge_value *item);

// statement.c
int bridge_create_keeper(bridge_conn *conn, const char *name);
int bridge_prepare(bridge_conn *conn, const char *sql, sqlite3_stmt **statement);
int bridge_bind(sqlite3_stmt *statement, int index, int type, uint64_t number, const char *bytes, int size);
int bridge_step(bridge_conn *conn, sqlite3_stmt *statement, bridge_value *row, int *columns, int *recompiled);
void bridge_done(sqlite3_stmt *statement, int keep);
void bridge_finalize(bridge_conn *conn, sqlite3_stmt *statement);
void bridge_give_back(bridge_conn *conn, sqlite3_stmt *statement, int slot);
int bridge_column(sqlite3_stmt *statement, int column, bridge_value *value);
const char *bridge_next_writer(bridge_conn *conn, sqlite3_stmt **statement);
int bridge_changes(bridge_conn *conn);
int bridge_exec(bridge_conn *conn, const char *sql);
int bridge_interrupted(bridge_conn *conn);
int bridge_autocommit(bridge_conn *conn);
const char *bridge_database(bridge_conn *conn, int index);
const char *bridge_message(bridge_conn *conn);
const char *bridge_version(void);

// signals.c
void bridge_guard_handlers(bridge_conn *conn, int check);
void bridge_hold_signals(bridge_conn *conn);
void bridge_admit_signals(bridge_conn *conn);

#endif
