// Virtual tables. Go plans a query and fills batches of rows, and C serves their values.
#include "_cgo_export.h"
#include "bridge.h"

SQLITE_EXTENSION_INIT3

typedef struct {
  bridge_conn *conn;
  uintptr_t handle;
} module;

static int refuse(char **error) {
  sqlite3_free(*error);
  *error = sqlite3_mprintf("%s", bridge_fork_message);
  return SQLITE_ERROR;
}

static bridge_table *table_of(bridge_cursor *cursor) { return (bridge_table *)cursor->base.pVtab; }

// TRY gives the code of a call into Go on behalf of a table, or an error if it cannot be made.
#define TRY(table, check, call) \
  (BRIDGE_CALL((table)->conn, check, (table)->code = (call)) ? (table)->code : refuse(&(table)->base.zErrMsg))

int bridge_declare(bridge_conn *conn, const char *schema, int innocuous) {
  sqlite3_vtab_config(conn->db, innocuous ? SQLITE_VTAB_INNOCUOUS : SQLITE_VTAB_DIRECTONLY);
  return sqlite3_declare_vtab(conn->db, schema);
}

static int attach(module *m, int argc, const char *const *argv, sqlite3_vtab **out, char **error, int creating) {
  bridge_table *table = calloc(1, sizeof *table);
  if (!table) return SQLITE_NOMEM;
  table->conn = m->conn;
  m->conn->clock++;
  int code = TRY(table, BRIDGE_NOW, goConnect(m->handle, table, argc, (char **)argv, creating));
  if (code == SQLITE_OK) {
    m->conn->references++;
    *out = &table->base;
  } else {
    *error = table->base.zErrMsg;
    free(table);
  }
  return code;
}

static int create_table(sqlite3 *db, void *m, int argc, const char *const *argv, sqlite3_vtab **out, char **error) {
  return attach(m, argc, argv, out, error, 1);
}

static int connect_table(sqlite3 *db, void *m, int argc, const char *const *argv, sqlite3_vtab **out, char **error) {
  return attach(m, argc, argv, out, error, 0);
}

static int disconnect_table(sqlite3_vtab *base) {
  bridge_table *table = (bridge_table *)base;
  (void)BRIDGE_CALL(table->conn, BRIDGE_NOW, goDisconnect(table));
  bridge_release(table->conn);
  free(table);
  return SQLITE_OK;
}

const char *bridge_constraint_collation(sqlite3_index_info *plan, int i) { return sqlite3_vtab_collation(plan, i); }

// From this version on, a table may take all the values of an IN at once.
static int has_lists(void) { return sqlite3_libversion_number() >= 3038000; }

int bridge_constraint_is_list(sqlite3_index_info *plan, int i, int take) {
  return has_lists() && sqlite3_vtab_in(plan, i, take);
}

// bridge_constraint_integer returns the value of a constraint if that is known while planning, and else 0.
int64_t bridge_constraint_integer(sqlite3_index_info *plan, int i) {
  sqlite3_value *value;
  return has_lists() && sqlite3_vtab_rhs_value(plan, i, &value) == SQLITE_OK ? sqlite3_value_int64(value) : 0;
}

// bridge_list_item returns SQLITE_DONE after the last item, and an error for a value that is no list.
int bridge_list_item(sqlite3_value *list, int first, bridge_value *item) {
  sqlite3_value *value;
  if (!has_lists()) return SQLITE_MISUSE;
  int code = first ? sqlite3_vtab_in_first(list, &value) : sqlite3_vtab_in_next(list, &value);
  return code == SQLITE_OK ? bridge_unpack(value, item) : code;
}

static int plan_table(sqlite3_vtab *base, sqlite3_index_info *plan) {
  bridge_table *table = (bridge_table *)base;
  return TRY(table, BRIDGE_ON_TICK, goPlan(table, plan));
}

// epoch is the same for two cursors unless the host has written between their openings. A statement
// that writes does not return to the host until it is done, so what its triggers change does not count.
static int epoch(bridge_conn *conn) {
  sqlite3_stmt *writer = NULL;
  return bridge_next_writer(conn, &writer) ? -1 : bridge_changes(conn);
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **out) {
  bridge_table *table = (bridge_table *)base;
  bridge_cursor *cursor = calloc(1, sizeof *cursor + (table->columns + 1) * sizeof(bridge_cursor_column));
  if (!cursor) return SQLITE_NOMEM;
  cursor->columns = (bridge_cursor_column *)(cursor + 1);
  for (int i = 0; i <= table->columns; i++) cursor->columns[i].place = -1;
  int code = TRY(table, BRIDGE_NOW, goOpen(table, cursor, ++table->conn->clock, epoch(table->conn)));
  if (code == SQLITE_OK) {
    *out = &cursor->base;
  } else {
    free(cursor);
  }
  return code;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
  bridge_cursor *cursor = (bridge_cursor *)base;
  (void)BRIDGE_CALL(table_of(cursor)->conn, BRIDGE_ON_TICK, goCloseCursor(cursor));
  for (int i = 0; i <= table_of(cursor)->columns; i++) bridge_empty(&cursor->columns[i].computed);
  free(cursor);
  return SQLITE_OK;
}

static int filter(sqlite3_vtab_cursor *base, int plan, const char *mark, int argc, sqlite3_value **argv) {
  bridge_cursor *cursor = (bridge_cursor *)base;
  bridge_value args[BRIDGE_MAX_ARGS];
  for (int i = 0; i < argc; i++) {
    if (bridge_unpack(argv[i], &args[i]) != SQLITE_OK) return SQLITE_NOMEM;
  }
  return TRY(table_of(cursor), BRIDGE_ON_TICK, goFilter(cursor, plan, args, argv, argc));
}

static int next(sqlite3_vtab_cursor *base) {
  bridge_cursor *cursor = (bridge_cursor *)base;
  if (++cursor->row < cursor->rows || !cursor->more) return SQLITE_OK;
  return TRY(table_of(cursor), BRIDGE_ON_TICK, goNext(cursor));
}

static int eof(sqlite3_vtab_cursor *base) {
  bridge_cursor *cursor = (bridge_cursor *)base;
  return cursor->row >= cursor->rows;
}

// find_cell says where the current row has its value of a column, which Go may first have to compute.
static inline int find_cell(bridge_cursor *cursor, int index, const bridge_buffer **buffer, size_t *cell) {
  bridge_cursor_column *column = &cursor->columns[index];
  if (column->place >= 0) {
    *buffer = cursor->source;
    *cell = (size_t)cursor->order[cursor->row] * cursor->width + column->place;
    return SQLITE_OK;
  }
  int code = SQLITE_OK;
  if (column->batch != cursor->batch) code = TRY(table_of(cursor), BRIDGE_ON_TICK, goCompute(cursor, index));
  *buffer = &column->computed;
  *cell = column->computed.cells == 1 ? 0 : cursor->row;
  return code;
}

static int column(sqlite3_vtab_cursor *base, sqlite3_context *context, int index) {
  const bridge_buffer *buffer;
  size_t cell;
  if (eof(base)) return SQLITE_OK;
  int code = find_cell((bridge_cursor *)base, index, &buffer, &cell);
  if (code == SQLITE_OK) bridge_cell_result(context, buffer, cell);
  return code;
}

static int rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *out) {
  bridge_cursor *cursor = (bridge_cursor *)base;
  const bridge_buffer *buffer;
  size_t cell;
  int code = find_cell(cursor, table_of(cursor)->columns, &buffer, &cell);
  if (code == SQLITE_OK) *out = (sqlite3_int64)buffer->numbers[cell];
  return code;
}

static void destroy(void *data) {
  bridge_release(((module *)data)->conn);
  free(data);
}

int bridge_create_module(bridge_conn *conn, const char *name, int is_function, uintptr_t handle) {
#define METHODS \
  .xConnect = connect_table, .xDisconnect = disconnect_table, .xBestIndex = plan_table, .xOpen = open_cursor, \
  .xClose = close_cursor, .xFilter = filter, .xNext = next, .xEof = eof, .xColumn = column, .xRowid = rowid
  static const sqlite3_module of_function = {METHODS};
  static const sqlite3_module of_table = {METHODS, .xCreate = create_table, .xDestroy = disconnect_table};
  module *m = malloc(sizeof *m);
  if (!m) return SQLITE_NOMEM;
  *m = (module){conn, handle};
  conn->references++;
  return sqlite3_create_module_v2(conn->db, name, is_function ? &of_function : &of_table, m, destroy);
}
