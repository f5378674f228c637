// Scalar and aggregate functions.
#include <string.h>

#include "_cgo_export.h"
#include "bridge.h"

SQLITE_EXTENSION_INIT3

enum {
  CHECKED_BYTES = 1 << 16, // how much a frame grows between checks of the memory limit
  SPARE_BYTES = 4 << 20,
  // Auxiliary data with a negative index lasts for one run of a statement. SQLite
  // does not promise that; without it each call merely counts as a run of its own.
  RUN_INDEX = -0x484d4d,
};

typedef struct {
  bridge_conn *conn;
  uintptr_t handle;
  int constant; // in an aggregate of rows, 1 if the first argument is constant, -1 if the last is
} function;

typedef struct {
  uintptr_t handle;
  bridge_run *run;
  bridge_frame *frame;
} group;

int bridge_unpack(sqlite3_value *from, bridge_value *to) {
  *to = (bridge_value){.type = sqlite3_value_type(from)};
  switch (to->type) {
    case SQLITE_INTEGER:
      to->number = (uint64_t)sqlite3_value_int64(from);
      break;
    case SQLITE_FLOAT: {
      double real = sqlite3_value_double(from);
      memcpy(&to->number, &real, sizeof real);
      break;
    }
    case SQLITE_TEXT:
      if (sqlite3_value_subtype(from) == BRIDGE_JSON_SUBTYPE) to->type = BRIDGE_JSON;
      to->bytes = (const char *)sqlite3_value_text(from);
      if (!to->bytes) return SQLITE_NOMEM;
      to->size = sqlite3_value_bytes(from);
      break;
    case SQLITE_BLOB:
      to->bytes = sqlite3_value_blob(from);
      to->size = to->bytes ? sqlite3_value_bytes(from) : 0;
  }
  return SQLITE_OK;
}

void bridge_result(sqlite3_context *context, int type, uint64_t number, const char *bytes, int64_t size) {
  double real;
  switch (type) {
    case SQLITE_INTEGER:
      sqlite3_result_int64(context, (sqlite3_int64)number);
      return;
    case SQLITE_FLOAT:
      memcpy(&real, &number, sizeof real);
      sqlite3_result_double(context, real);
      return;
    case SQLITE_BLOB:
      sqlite3_result_blob64(context, size ? bytes : "", size, SQLITE_TRANSIENT);
      return;
    case SQLITE_TEXT:
    case BRIDGE_JSON:
      sqlite3_result_text64(context, size ? bytes : "", size, SQLITE_TRANSIENT, SQLITE_UTF8);
      break;
    case BRIDGE_STATIC_JSON:
      sqlite3_result_text(context, bytes, -1, SQLITE_STATIC);
      break;
    case BRIDGE_OWNED_JSON:
      sqlite3_result_text(context, bytes, -1, sqlite3_free);
      break;
    default:
      return;
  }
  if (type != SQLITE_TEXT) sqlite3_result_subtype(context, BRIDGE_JSON_SUBTYPE);
}

void *bridge_allocate(int64_t size) { return sqlite3_malloc64(size); }

void bridge_free(void *memory) { sqlite3_free(memory); }

char *bridge_copy_text(const char *text, int size) { return sqlite3_mprintf("%.*s", size, text); }

void bridge_error(sqlite3_context *context, int code, const char *message, int size) {
  sqlite3_result_error(context, message, size);
  sqlite3_result_error_code(context, code);
}

void bridge_pin(sqlite3_context *context, uintptr_t token) { sqlite3_set_auxdata(context, 0, (void *)token, NULL); }

static void release_run(bridge_run *run) {
  if (--run->references > 0) return;
  bridge_release(run->conn);
  free(run);
}

static void end_run(void *data) {
  bridge_run *run = data;
  run->running = 0;
  (void)BRIDGE_CALL(run->conn, BRIDGE_ON_TICK, goEndRun(run));
  release_run(run);
}

static bridge_conn *conn_of(sqlite3_context *context) { return ((function *)sqlite3_user_data(context))->conn; }

// join_run finds the run that a call belongs to, and returns BRIDGE_NOW if that is new.
static int join_run(bridge_call *call, bridge_conn *conn) {
  // One statement in a trigger may change rows that the next reads, all within one run.
  int changes = sqlite3_total_changes(conn->db);
  bridge_run *run = sqlite3_get_auxdata(call->context, RUN_INDEX);
  int check = run ? BRIDGE_ON_TICK : BRIDGE_NOW;
  if (run && run->changes != changes) {
    run->changes = changes;
    run->since = ++conn->clock;
  } else if (!run && (run = malloc(sizeof *run))) {
    *run = (bridge_run){.conn = conn, .since = ++conn->clock, .changes = changes, .references = 1, .running = 1};
    conn->references++;
    sqlite3_set_auxdata(call->context, RUN_INDEX, run, end_run);
    run = sqlite3_get_auxdata(call->context, RUN_INDEX);
  }
  call->run = run;
  call->since = run ? run->since : ++conn->clock;
  return check;
}

// begin fills in a call, or reports why it cannot.
static int begin(bridge_call *call, sqlite3_context *context, int argc, sqlite3_value **argv) {
  call->context = context;
  call->function = ((function *)sqlite3_user_data(context))->handle;
  call->aggregate = call->pinned = 0;
  call->frame = NULL;
  call->argc = argc;
  call->result.type = BRIDGE_DELIVERED;
  for (int i = 0; i < argc; i++) {
    if (bridge_unpack(argv[i], &call->args[i]) != SQLITE_OK) {
      sqlite3_result_error_nomem(context);
      return 0;
    }
  }
  return 1;
}

static void deliver(bridge_call *call, int made) {
  if (made) {
    bridge_result(call->context, call->result.type, call->result.number, call->text, call->result.size);
  } else {
    sqlite3_result_error(call->context, bridge_fork_message, -1);
  }
}

static void scalar(sqlite3_context *context, int argc, sqlite3_value **argv) {
  bridge_call call;
  bridge_conn *conn = conn_of(context);
  if (!begin(&call, context, argc, argv)) return;
  int check = join_run(&call, conn);
  if (argc > 0 && call.args[0].size > 0) call.pinned = (uintptr_t)sqlite3_get_auxdata(context, 0);
  deliver(&call, BRIDGE_CALL(conn, check, goScalar(&call)));
}

static void step(sqlite3_context *context, int argc, sqlite3_value **argv) {
  bridge_call call;
  bridge_conn *conn = conn_of(context);
  if (!begin(&call, context, argc, argv)) return;
  group *g = sqlite3_aggregate_context(context, sizeof *g);
  if (!g) {
    sqlite3_result_error_nomem(context);
    return;
  }
  int check = join_run(&call, conn);
  if (!g->run && (g->run = call.run)) g->run->references++;
  call.aggregate = g->handle;
  call.frame = g->frame;
  deliver(&call, BRIDGE_CALL(conn, check, goStep(&call)));
  g->handle = call.aggregate;
}

static bridge_frame *new_frame(bridge_conn *conn, int width) {
  bridge_frame *frame = conn->spare ? conn->spare : calloc(1, sizeof *frame);
  conn->spare = NULL;
  if (!frame) return NULL;
  frame->buffer.cells = frame->buffer.text_size = frame->constant.cells = frame->constant.text_size = 0;
  frame->first = frame->dropped = frame->checked = 0;
  frame->width = width;
  return frame;
}

static void release_frame(bridge_conn *conn, bridge_frame *frame) {
  size_t held = 9 * frame->buffer.cell_capacity + frame->buffer.text_capacity + frame->constant.text_capacity;
  if (conn->spare || held > SPARE_BYTES) {
    bridge_free_frame(frame);
  } else {
    conn->spare = frame;
  }
}

// step_row keeps a row. Go hears only of the first, of a constant that changes, and now and then of the size.
static void step_row(sqlite3_context *context, int argc, sqlite3_value **argv) {
  function *f = sqlite3_user_data(context);
  group *g = sqlite3_aggregate_context(context, sizeof *g);
  int constants = f->constant && argc > 0, first = g && !g->frame;
  sqlite3_value **constant = f->constant < 0 && constants ? argv + argc - 1 : argv;
  if (first) g->frame = new_frame(f->conn, argc - constants);
  bridge_frame *frame = g ? g->frame : NULL;
  if (!frame || (first && !bridge_append(&frame->constant, constant, constants)) ||
      !bridge_append(&frame->buffer, argv + (f->constant > 0), argc - constants)) {
    sqlite3_result_error_nomem(context);
    return;
  }
  size_t bytes = bridge_bytes(&frame->buffer);
  if (first || bytes > frame->checked + CHECKED_BYTES || (constants && !bridge_holds(&frame->constant, *constant))) {
    frame->checked = bytes;
    step(context, constants, constant);
  }
}

static void drop_row(sqlite3_context *context, int argc, sqlite3_value **argv) {
  bridge_frame *frame = ((group *)sqlite3_aggregate_context(context, 0))->frame;
  frame->first += frame->width;
  frame->dropped++;
  if (2 * frame->first >= frame->buffer.cells) {
    bridge_drop(&frame->buffer, frame->first);
    frame->first = 0;
  }
}

// An aggregate has no auxiliary data when it gives its result.
static void give_result(sqlite3_context *context, group *g, int last) {
  bridge_call call;
  if (!begin(&call, context, 0, NULL)) return;
  call.aggregate = g ? g->handle : 0;
  call.frame = g ? g->frame : NULL;
  call.run = g && g->run && g->run->running ? g->run : NULL;
  deliver(&call, BRIDGE_CALL(conn_of(context), BRIDGE_ON_TICK, goFinal(&call, last)));
}

static void frame_value(sqlite3_context *context) { give_result(context, sqlite3_aggregate_context(context, 0), 0); }

// SQLite also calls this to clean up after an error.
static void final(sqlite3_context *context) {
  group *g = sqlite3_aggregate_context(context, 0);
  give_result(context, g, 1);
  if (g && g->frame) release_frame(conn_of(context), g->frame);
  if (g && g->run) release_run(g->run);
}

static void destroy(void *data) {
  bridge_release(((function *)data)->conn);
  free(data);
}

int bridge_create_function(bridge_conn *conn, const char *name, int argc, int flags, int kind, int constant,
                           uintptr_t handle) {
  function *f = malloc(sizeof *f);
  if (!f) return SQLITE_NOMEM;
  *f = (function){conn, handle, constant};
  conn->references++;
  flags |= SQLITE_UTF8;
  if (kind == BRIDGE_SCALAR) return sqlite3_create_function_v2(conn->db, name, argc, flags, f, scalar, NULL, NULL, destroy);
  int window = kind == BRIDGE_WINDOW;
  return sqlite3_create_window_function(conn->db, name, argc, flags, f, kind == BRIDGE_AGGREGATE ? step : step_row, final,
                                        window ? frame_value : NULL, window ? drop_row : NULL, destroy);
}
