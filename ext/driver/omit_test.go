//go:build sqlite_omit_load_extension

package driver_test

import (
	"strings"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

func TestOmittedExtensionsAreExplained(t *testing.T) {
	if _, err := driver.Open(":memory:"); err == nil || !strings.Contains(err.Error(), "build without the tag") {
		t.Errorf("got %v", err)
	}
}
