// Buffers of rows, which C fills without a call into Go for each.
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

#include "bridge.h"

SQLITE_EXTENSION_INIT3

// In a large buffer, the first touch of each small page costs more than the rows that fill it.
static void prefer_huge_pages(void *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
  enum { LEAST_BYTES = 4 << 20 };
  if (bytes < LEAST_BYTES) return;
  size_t before = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
  (void)madvise((char *)memory - before, before + bytes, MADV_HUGEPAGE);
#endif
}

static int grow(void *pointer, size_t bytes) {
  void *grown = realloc(*(void **)pointer, bytes);
  if (!grown) return 0;
  *(void **)pointer = grown;
  prefer_huge_pages(grown, bytes);
  return 1;
}

// bridge_reserve makes room for so many more cells and bytes of text, and returns whether it could.
int bridge_reserve(bridge_buffer *b, size_t cells, size_t text) {
  if (b->cells + cells > b->cell_capacity) {
    size_t capacity = 2 * b->cells + cells + 16;
    if (!grow(&b->types, capacity) || !grow(&b->numbers, capacity * sizeof *b->numbers)) return 0;
    b->cell_capacity = capacity;
  }
  if (b->text_size + text > b->text_capacity) {
    size_t capacity = 2 * b->text_size + text + 64;
    if (!grow(&b->text, capacity + BRIDGE_TEXT_SLACK)) return 0;
    b->text_capacity = capacity;
  }
  return 1;
}

static int append_bytes(bridge_buffer *b, const void *bytes, int32_t size) {
  if (b->text_size + sizeof size + size > b->text_capacity && !bridge_reserve(b, 0, sizeof size + size)) return 0;
  b->numbers[b->cells] = b->text_size;
  memcpy(b->text + b->text_size, &size, sizeof size);
  if (size) memcpy(b->text + b->text_size + sizeof size, bytes, size);
  b->text_size += sizeof size + size;
  return 1;
}

int bridge_append(bridge_buffer *b, sqlite3_value **values, int count) {
  if (b->cells + count > b->cell_capacity && !bridge_reserve(b, count, 0)) return 0;
  for (int i = 0; i < count; i++, b->cells++) {
    sqlite3_value *value = values[i];
    int type = sqlite3_value_type(value);
    if (type == SQLITE_FLOAT) {
      double real = sqlite3_value_double(value);
      memcpy(&b->numbers[b->cells], &real, sizeof real);
    } else if (type == SQLITE_INTEGER) {
      b->numbers[b->cells] = (uint64_t)sqlite3_value_int64(value);
    } else if (type == SQLITE_TEXT) {
      const unsigned char *text = sqlite3_value_text(value);
      if (!text || !append_bytes(b, text, sqlite3_value_bytes(value))) return 0;
      // Only text that begins as an array, an object, a string or null can mean anything else as JSON.
      int marked = text[0] == '[' || text[0] == '{' || text[0] == '"' || text[0] == 'n';
      if (marked && sqlite3_value_subtype(value) == BRIDGE_JSON_SUBTYPE) type = BRIDGE_JSON;
    } else if (type == SQLITE_BLOB) {
      const void *blob = sqlite3_value_blob(value);
      if (!append_bytes(b, blob, blob ? sqlite3_value_bytes(value) : 0)) return 0;
    } else {
      b->numbers[b->cells] = 0;
    }
    b->types[b->cells] = type;
  }
  return 1;
}

static int has_bytes(int type) { return type == SQLITE_TEXT || type == SQLITE_BLOB || type == BRIDGE_JSON; }

static const char *bytes_of(const bridge_buffer *b, size_t cell, int32_t *size) {
  memcpy(size, b->text + b->numbers[cell], sizeof *size);
  return b->text + b->numbers[cell] + sizeof *size;
}

// bridge_holds reports whether the first cell is surely equal to a value.
int bridge_holds(const bridge_buffer *b, sqlite3_value *value) {
  int type = sqlite3_value_type(value);
  if (type != (b->types[0] == BRIDGE_JSON ? SQLITE_TEXT : b->types[0])) return 0;
  if (type == SQLITE_INTEGER) return b->numbers[0] == (uint64_t)sqlite3_value_int64(value);
  if (!has_bytes(type)) return type == SQLITE_NULL;
  const void *given = type == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
  int32_t size;
  const char *held = bytes_of(b, 0, &size);
  return given && size == sqlite3_value_bytes(value) && memcmp(held, given, size) == 0;
}

// bridge_drop removes the first cells.
void bridge_drop(bridge_buffer *b, size_t cells) {
  size_t shift = b->text_size;
  b->cells -= cells;
  for (size_t i = 0; i < b->cells; i++) {
    b->types[i] = b->types[cells + i];
    b->numbers[i] = b->numbers[cells + i];
    if (!has_bytes(b->types[i])) continue;
    if (b->numbers[i] < shift) shift = b->numbers[i];
    b->numbers[i] -= shift;
  }
  b->text_size -= shift;
  if (b->text_size) memmove(b->text, b->text + shift, b->text_size);
}

void bridge_cell_result(sqlite3_context *context, const bridge_buffer *b, size_t cell) {
  int32_t size = 0;
  const char *bytes = has_bytes(b->types[cell]) ? bytes_of(b, cell, &size) : NULL;
  bridge_result(context, b->types[cell], b->numbers[cell], bytes, size);
}

void bridge_empty(bridge_buffer *b) {
  free(b->types);
  free(b->numbers);
  free(b->text);
  *b = (bridge_buffer){0};
}

void bridge_free_frame(bridge_frame *frame) {
  if (!frame) return;
  bridge_empty(&frame->buffer);
  bridge_empty(&frame->constant);
  free(frame);
}

// The collector is an aggregate that appends its arguments to a buffer. Reading a query through it
// takes one sqlite3_step for each group, where columns would take a call and a lock for each value.
static void collect(sqlite3_context *context, int argc, sqlite3_value **argv) {
  bridge_collection *into = ((bridge_conn *)sqlite3_user_data(context))->collecting;
  if (!into) {
    sqlite3_result_error(context, "this function is internal to the extension", -1);
  } else if (into->finished) {
    into->overran = 1;
    sqlite3_result_error_code(context, SQLITE_ERROR);
  } else if (!bridge_append(into->buffer, argv, argc)) {
    sqlite3_result_error_nomem(context);
  } else if (bridge_bytes(into->buffer) > into->limit) {
    sqlite3_result_error_toobig(context);
  }
}

static void finish_collecting(sqlite3_context *context) {
  bridge_collection *into = ((bridge_conn *)sqlite3_user_data(context))->collecting;
  if (into) into->finished = 1;
}

static void release(void *conn) { bridge_release(conn); }

int bridge_create_collector(bridge_conn *conn, const char *name) {
  conn->references++;
  return sqlite3_create_function_v2(conn->db, name, -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, conn, NULL, collect,
                                    finish_collecting, release);
}

int bridge_collect(bridge_conn *conn, sqlite3_stmt *statement, bridge_buffer *into, size_t limit) {
  bridge_collection collection = {into, limit}, *outer = conn->collecting;
  into->cells = into->text_size = 0;
  conn->collecting = &collection;
  bridge_admit_signals(conn); // the statement may call the host's own code
  int code = sqlite3_step(statement);
  conn->collecting = outer;
  return collection.overran ? BRIDGE_OVERRAN : code;
}
