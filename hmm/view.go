package hmm

import (
	"unsafe"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/chain"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/emit"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/infer"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/stats"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/train"
)

// The internal packages cannot import this one, so they have twins of some of its types.
// These conversions compile only while the twins are identical.
var (
	_ = emit.Channel(Channel{})
	_ = chain.Duration(Duration{})
	_ = emit.Normal(Normal{})
	_ = infer.Path(Path{})
	_ = infer.Cell(Cell{})
	_ = infer.Estimate(Estimate{})
	_ = emit.Prediction(Expectation{})
	_ = stats.Moments(Moments{})
	_ = stats.Resolution(Resolution{})
	_ = train.Warning(Warning{})
)

// view returns a slice as one of its type's twin, without a copy.
func view[To, From any](items []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(items))), len(items))
}
