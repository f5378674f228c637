package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// A progress is a bar on the terminal, which appears only once the work has taken a while. Elsewhere it shows nothing.
type progress struct {
	title string
	began time.Time
	bar   *progressbar.ProgressBar
}

func newProgress(title string) *progress { return &progress{title: title, began: time.Now()} }

// set takes the share that is done, from 0 to 1. A bar that cannot be drawn is no reason to stop.
func (p *progress) set(share float64) {
	const ticks, patience = 1000, 200 * time.Millisecond
	if p.bar == nil && time.Since(p.began) > patience {
		p.bar = progressbar.NewOptions(ticks,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(isTerminal(os.Stderr)),
			progressbar.OptionSetDescription(p.title), progressbar.OptionThrottle(50*time.Millisecond),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(true), progressbar.OptionClearOnFinish())
	}
	if p.bar != nil {
		_ = p.bar.Set(int(min(share, 1) * (ticks - 1)))
	}
}

func (p *progress) finish() {
	if p.bar != nil && !p.bar.IsFinished() {
		_ = p.bar.Finish()
	}
}

// A watchedFile reports the bytes read from it, as a share of those expected.
type watchedFile struct {
	io.ReaderAt
	progress       *progress
	read, expected int64
}

func (f *watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.ReaderAt.ReadAt(p, offset)
	f.read += int64(n)
	f.progress.set(float64(f.read) / float64(max(1, f.expected)))
	return n, err
}
