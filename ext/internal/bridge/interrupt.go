package bridge

// #include "bridge.h"
import "C"

import (
	"errors"
	"time"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// Only SQLite's own instructions reach a host's progress handler, so a long call now and then runs
// about 1,500 of them. That takes some 20 µs, and fails once the handler says to stop.
const (
	progressQuery = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 80) " +
		"SELECT count(*) FROM n"
	progressInterval = 4 * time.Millisecond
)

var errInterrupted = &sqlite.Error{Code: C.SQLITE_INTERRUPT, Message: "interrupted"}

// Interrupted returns an error if the host has asked for the running statement to stop,
// by sqlite3_interrupt or through its progress handler.
func (c *Conn) Interrupted() error {
	if C.bridge_interrupted(c.c) != 0 {
		return errInterrupted
	}
	if time.Since(c.progressAt) < progressInterval {
		return nil
	}
	err := c.Query(progressQuery, func([]sqlite.Value) error { return nil })
	c.progressAt = time.Now()
	// Any other error, such as an authorizer's, is no request to stop.
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && failure.Code == C.SQLITE_INTERRUPT {
		return errInterrupted
	}
	return nil
}
