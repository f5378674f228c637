package output

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// IsTerminal reports whether a person is watching a file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// A Progress is a bar on the terminal, which appears only once the work has taken a while. Elsewhere it shows nothing.
type Progress struct {
	title string
	began time.Time
	bar   *progressbar.ProgressBar
}

// NewProgress starts the clock of a bar.
func NewProgress(title string) *Progress { return &Progress{title: title, began: time.Now()} }

// Set takes the share that is done, from 0 to 1. A bar that cannot be drawn is no reason to stop.
func (p *Progress) Set(share float64) {
	const ticks, patience = 1000, 200 * time.Millisecond
	if p.bar == nil && time.Since(p.began) > patience {
		p.bar = progressbar.NewOptions(ticks,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(IsTerminal(os.Stderr)),
			progressbar.OptionSetDescription(p.title), progressbar.OptionThrottle(50*time.Millisecond),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(true), progressbar.OptionClearOnFinish())
	}
	if p.bar != nil {
		_ = p.bar.Set(int(min(share, 1) * (ticks - 1)))
	}
}

// Finish clears the bar.
func (p *Progress) Finish() {
	if p.bar != nil && !p.bar.IsFinished() {
		_ = p.bar.Finish()
	}
}
