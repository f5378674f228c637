// Virtual tables that show a source's rows with computed columns beside them.
#include "_cgo_export.h"
#include "bridge.h"

SQLITE_EXTENSION_INIT3

typedef struct {
  bridge_conn *conn;
  uintptr_t handle;
} module;

typedef struct {
  sqlite3_vtab base;
  bridge_conn *conn;
  uintptr_t handle;
} table;

char *bridge_copy_message(const char *message, int size) { return sqlite3_mprintf("%.*s", size, message); }

// enter readies a call into Go, and reports false if none can be made.
static int enter(bridge_conn *conn, char **error) {
  if (!bridge_forked) {
    bridge_guard_handlers(conn, 0);
    return 1;
  }
  sqlite3_free(*error);
  *error = sqlite3_mprintf("%s", bridge_fork_message);
  return 0;
}

static int leave(bridge_conn *conn, int code) {
  bridge_admit_signals(conn);
  return code;
}

int bridge_declare(bridge_conn *conn, const char *schema, int innocuous) {
  sqlite3_vtab_config(conn->db, innocuous ? SQLITE_VTAB_INNOCUOUS : SQLITE_VTAB_DIRECTONLY);
  return sqlite3_declare_vtab(conn->db, schema);
}

static int attach(module *m, int argc, const char *const *argv, sqlite3_vtab **out, char **error, int creating) {
  if (!enter(m->conn, error)) return SQLITE_ERROR;
  table *t = calloc(1, sizeof *t);
  if (!t) return SQLITE_NOMEM;
  t->conn = m->conn;
  bridge_guard_handlers(m->conn, 1);
  m->conn->clock++;
  int code = goConnect(m->handle, argc, (char **)argv, creating, &t->handle, error);
  if (code == SQLITE_OK) {
    m->conn->references++;
    *out = &t->base;
  } else {
    free(t);
  }
  return leave(m->conn, code);
}

static int create_table(sqlite3 *db, void *m, int argc, const char *const *argv, sqlite3_vtab **out, char **error) {
  return attach(m, argc, argv, out, error, 1);
}

static int connect_table(sqlite3 *db, void *m, int argc, const char *const *argv, sqlite3_vtab **out, char **error) {
  return attach(m, argc, argv, out, error, 0);
}

static int disconnect_table(sqlite3_vtab *base) {
  table *t = (table *)base;
  bridge_guard_handlers(t->conn, 1);
  if (!bridge_forked) goDisconnect(t->handle);
  bridge_release(t->conn);
  free(t);
  return SQLITE_OK;
}

const char *bridge_constraint_collation(sqlite3_index_info *plan, int i) { return sqlite3_vtab_collation(plan, i); }

// From this version on, a table may take all the values of an IN at once.
static int has_lists(void) { return sqlite3_libversion_number() >= 3038000; }

int bridge_constraint_is_list(sqlite3_index_info *plan, int i, int take) {
  return has_lists() && sqlite3_vtab_in(plan, i, take);
}

// bridge_list_item returns SQLITE_DONE after the last item, and an error for a value that is no list.
int bridge_list_item(sqlite3_value *list, int first, bridge_value *item) {
  sqlite3_value *value;
  if (!has_lists()) return SQLITE_MISUSE;
  int code = first ? sqlite3_vtab_in_first(list, &value) : sqlite3_vtab_in_next(list, &value);
  return code == SQLITE_OK ? bridge_unpack(value, item) : code;
}

static int plan_table(sqlite3_vtab *base, sqlite3_index_info *plan) {
  table *t = (table *)base;
  return enter(t->conn, &base->zErrMsg) ? goPlan(t->handle, plan, &base->zErrMsg) : SQLITE_ERROR;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **out) {
  table *t = (table *)base;
  if (!enter(t->conn, &base->zErrMsg)) return SQLITE_ERROR;
  bridge_derived_cursor *cursor = calloc(1, sizeof *cursor);
  if (!cursor) return SQLITE_NOMEM;
  cursor->conn = t->conn;
  cursor->since = ++t->conn->clock;
  bridge_guard_handlers(t->conn, 1);
  goOpenDerived(t->handle, cursor);
  *out = &cursor->base;
  return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
  bridge_derived_cursor *cursor = (bridge_derived_cursor *)base;
  bridge_guard_handlers(cursor->conn, 0);
  if (!bridge_forked) goCloseDerived(cursor);
  for (int i = 0; i < BRIDGE_MAX_COMPUTED; i++) bridge_empty(&cursor->computed[i]);
  free(cursor->places);
  free(cursor);
  return SQLITE_OK;
}

static int filter(sqlite3_vtab_cursor *base, int plan, const char *unused, int argc, sqlite3_value **argv) {
  bridge_derived_cursor *cursor = (bridge_derived_cursor *)base;
  if (!enter(cursor->conn, &base->pVtab->zErrMsg)) return SQLITE_ERROR;
  bridge_value args[BRIDGE_MAX_ARGS];
  for (int i = 0; i < argc; i++) {
    if (bridge_unpack(argv[i], &args[i]) != SQLITE_OK) return SQLITE_NOMEM;
  }
  return leave(cursor->conn, goFilterDerived(cursor, plan, args, argv, argc));
}

static int next(sqlite3_vtab_cursor *base) {
  bridge_derived_cursor *cursor = (bridge_derived_cursor *)base;
  if (++cursor->row < cursor->rows || !cursor->more) return SQLITE_OK;
  return enter(cursor->conn, &base->pVtab->zErrMsg) ? leave(cursor->conn, goNextDerived(cursor)) : SQLITE_ERROR;
}

static int eof(sqlite3_vtab_cursor *base) {
  bridge_derived_cursor *cursor = (bridge_derived_cursor *)base;
  return cursor->row >= cursor->rows;
}

static size_t source_cell(bridge_derived_cursor *cursor, int column) {
  return (size_t)cursor->order[cursor->row] * cursor->width + cursor->places[column];
}

static int column(sqlite3_vtab_cursor *base, sqlite3_context *context, int index) {
  bridge_derived_cursor *cursor = (bridge_derived_cursor *)base;
  if (cursor->row >= cursor->rows) return SQLITE_OK;
  int computed = index - cursor->stored;
  if (computed < 0) {
    if (cursor->places[index] >= 0) bridge_cell_result(context, cursor->source, source_cell(cursor, index));
    return SQLITE_OK;
  }
  if (!(cursor->filled >> computed & 1)) {
    if (!enter(cursor->conn, &base->pVtab->zErrMsg)) return SQLITE_ERROR;
    int code = leave(cursor->conn, goComputeDerived(cursor, computed));
    if (code != SQLITE_OK) return code;
  }
  bridge_cell_result(context, &cursor->computed[computed], cursor->row);
  return SQLITE_OK;
}

static int rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *out) {
  bridge_derived_cursor *cursor = (bridge_derived_cursor *)base;
  if (cursor->places[cursor->stored] >= 0) {
    *out = (sqlite3_int64)cursor->source->numbers[source_cell(cursor, cursor->stored)];
    return SQLITE_OK;
  }
  if (!enter(cursor->conn, &base->pVtab->zErrMsg)) return SQLITE_ERROR;
  *out = goIdentifyDerived(cursor);
  return SQLITE_OK;
}

static void destroy(void *data) {
  bridge_release(((module *)data)->conn);
  free(data);
}

int bridge_create_module(bridge_conn *conn, const char *name, uintptr_t handle) {
  static const sqlite3_module methods = {
      .xCreate = create_table, .xConnect = connect_table, .xDisconnect = disconnect_table, .xDestroy = disconnect_table,
      .xBestIndex = plan_table, .xOpen = open_cursor, .xClose = close_cursor, .xFilter = filter,
      .xNext = next, .xEof = eof, .xColumn = column, .xRowid = rowid,
  };
  module *m = malloc(sizeof *m);
  if (!m) return SQLITE_NOMEM;
  *m = (module){conn, handle};
  conn->references++;
  return sqlite3_create_module_v2(conn->db, name, &methods, m, destroy);
}
