// Table-valued functions.
#include "_cgo_export.h"
#include "bridge.h"

SQLITE_EXTENSION_INIT3

typedef struct {
  sqlite3_vtab base;
  bridge_table *table;
} vtab;

static int connect_table(sqlite3 *db, void *table, int argc, const char *const *argv, sqlite3_vtab **out, char **error) {
  int code = sqlite3_declare_vtab(db, ((bridge_table *)table)->schema);
  if (code != SQLITE_OK) return code;
  vtab *v = calloc(1, sizeof *v);
  if (!v) return SQLITE_NOMEM;
  sqlite3_vtab_config(db, SQLITE_VTAB_INNOCUOUS);
  v->table = table;
  *out = &v->base;
  return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *v) {
  free(v);
  return SQLITE_OK;
}

// equality returns the constraint that equates a column to a known value: -1 if
// there is none, -2 if there would be one in another order of the join.
static int equality(sqlite3_index_info *plan, int column) {
  int found = -1;
  for (int i = 0; i < plan->nConstraint; i++) {
    if (plan->aConstraint[i].iColumn != column || plan->aConstraint[i].op != SQLITE_INDEX_CONSTRAINT_EQ) continue;
    if (plan->aConstraint[i].usable) return i;
    found = -2;
  }
  return found;
}

static int plan_table(sqlite3_vtab *v, sqlite3_index_info *plan) {
  bridge_table *table = ((vtab *)v)->table;
  int given = 0, complete = 1;
  unsigned visible = (1u << table->visible) - 1, hidden = (1u << table->columns) - 1 - visible;
  plan->idxNum = (int)((plan->colUsed & visible) | (plan->colUsed >> table->arguments & hidden)) << BRIDGE_COLUMNS_SHIFT;
  for (int argument = 0; argument < table->arguments; argument++) {
    int i = equality(plan, table->visible + argument);
    if (i == -2) return SQLITE_CONSTRAINT;
    if (i == -1) {
      complete &= argument >= table->required;
      continue;
    }
    plan->aConstraintUsage[i].argvIndex = ++given;
    plan->aConstraintUsage[i].omit = 1;
    plan->idxNum |= 1 << argument;
  }
  // SQLite tries the branches of an OR without the arguments, so their absence is reported only on running.
  plan->estimatedCost = complete ? 10000 : 1e99;
  plan->estimatedRows = 1000;
  for (int column = 0; complete && column < table->visible; column++) {
    int i = table->lookups >> column & 1 ? equality(plan, column) : -1;
    // A join on text can use no index for our numbers, so only a real one should beat looking up here.
    if (i == -2) plan->estimatedCost = plan->estimatedRows = 1000000;
    if (i < 0 || sqlite3_stricmp(sqlite3_vtab_collation(plan, i), "BINARY") != 0) continue;
    plan->aConstraintUsage[i].argvIndex = ++given;
    plan->idxNum |= (column + 1) << BRIDGE_LOOKUP_SHIFT;
    plan->estimatedCost = 100;
    plan->estimatedRows = 1;
    break;
  }
  return SQLITE_OK;
}

static int refuse_after_fork(sqlite3_vtab *v) {
  sqlite3_free(v->zErrMsg);
  v->zErrMsg = sqlite3_mprintf("%s", bridge_fork_message);
  return SQLITE_ERROR;
}

static int open_cursor(sqlite3_vtab *v, sqlite3_vtab_cursor **out) {
  if (bridge_forked) return refuse_after_fork(v);
  bridge_table *table = ((vtab *)v)->table;
  bridge_cursor *cursor = calloc(1, sizeof *cursor + BRIDGE_BATCH_ROWS * (table->columns + 1) * sizeof(bridge_value));
  if (!cursor) return SQLITE_NOMEM;
  *cursor = (bridge_cursor){.table = table, .since = ++table->conn->clock, .cells = (bridge_value *)(cursor + 1)};
  bridge_guard_handlers(table->conn, 1);
  goOpen(cursor);
  *out = &cursor->base;
  return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
  bridge_cursor *cursor = (bridge_cursor *)base;
  if (!bridge_forked) goCloseCursor(cursor);
  free(cursor->text);
  free(cursor);
  return SQLITE_OK;
}

static int filter(sqlite3_vtab_cursor *base, int plan, const char *unused, int argc, sqlite3_value **argv) {
  if (bridge_forked) return refuse_after_fork(base->pVtab);
  bridge_value args[BRIDGE_MAX_ARGS];
  for (int i = 0; i < argc; i++) {
    if (bridge_unpack(argv[i], &args[i]) != SQLITE_OK) return SQLITE_NOMEM;
  }
  bridge_cursor *cursor = (bridge_cursor *)base;
  bridge_guard_handlers(cursor->table->conn, 0);
  int code = goFilter(cursor, plan, args, argc);
  bridge_admit_signals(cursor->table->conn);
  return code;
}

static int next(sqlite3_vtab_cursor *base) {
  bridge_cursor *cursor = (bridge_cursor *)base;
  if (++cursor->row < cursor->rows || !cursor->more) return SQLITE_OK;
  if (bridge_forked) return refuse_after_fork(base->pVtab);
  bridge_guard_handlers(cursor->table->conn, 0);
  int code = goNextBatch(cursor);
  bridge_admit_signals(cursor->table->conn);
  return code;
}

static int eof(sqlite3_vtab_cursor *base) {
  bridge_cursor *cursor = (bridge_cursor *)base;
  return cursor->row >= cursor->rows;
}

static bridge_value *cell(bridge_cursor *cursor, int column) {
  return &cursor->cells[cursor->row * (cursor->table->columns + 1) + column];
}

static int column(sqlite3_vtab_cursor *base, sqlite3_context *context, int index) {
  bridge_cursor *cursor = (bridge_cursor *)base;
  int argument = index - cursor->table->visible;
  if (argument < 0 || argument >= cursor->table->arguments) {
    bridge_value *value = cell(cursor, argument < 0 ? index : index - cursor->table->arguments);
    bridge_result(context, value->type, value->number, value->size ? cursor->text + value->number : NULL, value->size);
  } else if (bridge_forked) {
    return refuse_after_fork(base->pVtab);
  } else {
    goArgument(cursor, argument, context);
  }
  return SQLITE_OK;
}

static int rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *out) {
  bridge_cursor *cursor = (bridge_cursor *)base;
  if (bridge_forked) return refuse_after_fork(base->pVtab);
  *out = goFirstID(cursor) + (sqlite3_int64)cell(cursor, cursor->table->columns)->number;
  return SQLITE_OK;
}

void bridge_cursor_error(bridge_cursor *cursor, const char *message, int size) {
  sqlite3_free(cursor->base.pVtab->zErrMsg);
  cursor->base.pVtab->zErrMsg = sqlite3_mprintf("%.*s", size, message);
}

static void destroy(void *data) {
  bridge_table *table = data;
  bridge_release(table->conn);
  free((void *)table->schema);
  free(table);
}

// bridge_create_table takes over table and its schema, both from malloc.
int bridge_create_table(const char *name, bridge_table *table) {
  static const sqlite3_module module = {
      .xConnect = connect_table, .xDisconnect = disconnect_table, .xBestIndex = plan_table,
      .xOpen = open_cursor,      .xClose = close_cursor,          .xFilter = filter,
      .xNext = next,             .xEof = eof,                     .xColumn = column,
      .xRowid = rowid,
  };
  table->conn->references++;
  return sqlite3_create_module_v2(table->conn->db, name, &module, table, destroy);
}
