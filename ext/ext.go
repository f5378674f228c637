// Package ext registers the SQL functions. Go programs reach them through
// package driver, and every other host through the library built from cmd/libhmm.
package ext

import (
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlfunc"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/store"
)

// Version is the release.
const Version = "0.3.0"

func init() { bridge.OnLoad = Setup(nil, nil) }

// Setup returns what registers everything on a connection, for package driver. progress, if not
// nil, hears how far each fit has come, from 0 to 1. remedies replaces the advice in errors, by topic.
func Setup(progress func(share float64), remedies map[string]string) bridge.Setup {
	return func(conn *bridge.Conn) error {
		return sqlfunc.Register(conn, sqlfunc.Host{Version: Version, Progress: progress, Remedies: remedies})
	}
}

// CheckName returns an error unless a model can be saved under a name.
func CheckName(name string) error { return store.CheckName(name) }
