package sqlite

import "errors"

// Some of SQLite's result codes.
const generic, busy, locked, readOnly = 1, 5, 6, 8

// An Error is one that SQLite reported. A function that returns it passes on its code.
type Error struct {
	Code    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// IsGeneric reports whether err is SQLITE_ERROR, as for a missing table, rather than a fault of the file or its locks.
func IsGeneric(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == generic
}

// IsRecursive reports whether err is SQLITE_LOCKED, as for a virtual table that is needed to connect itself.
func IsRecursive(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == locked
}

// IsUnwritable reports whether err says that a database is read-only, or locked by another writer.
func IsUnwritable(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && (e.Code&0xff == readOnly || e.Code&0xff == busy)
}
