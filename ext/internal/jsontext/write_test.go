package jsontext

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

func TestLongTextGrowsWholeAndCanBeInterrupted(t *testing.T) {
	row, stop := strings.Repeat("x", 1000), errors.New("stop")
	write := func(interrupt error) (w Writer, err error) {
		// Rows that cost nothing leave only the copying to reach Interrupt.
		meter := &work.Meter{Interrupt: func() error { return interrupt }}
		for w.Open('['); err == nil && len(w.Bytes) < 6<<20; err = w.AddValues(meter, 0) {
			w.Text(row)
		}
		w.Close(']')
		return w, err
	}
	var read []string
	if w, err := write(nil); err != nil || json.Unmarshal(w.Bytes, &read) != nil ||
		!slices.Equal(read, slices.Repeat([]string{row}, len(read))) {
		t.Errorf("the text is damaged, or the error is %v", err)
	}
	if _, err := write(stop); !errors.Is(err, stop) {
		t.Errorf("the error is %v", err)
	}
}
