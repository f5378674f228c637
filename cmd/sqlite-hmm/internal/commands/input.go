package commands

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/tabular"
)

// checkDistinct refuses a file that is named twice, however its path is spelled.
func checkDistinct(names []string) error {
	infos := make([]os.FileInfo, len(names))
	for i, name := range names {
		infos[i], _ = os.Stat(name) // opening it says what is wrong
		same := func(other os.FileInfo) bool { return os.SameFile(other, infos[i]) }
		if slices.Contains(names[:i], name) || slices.ContainsFunc(infos[:i], same) {
			return fmt.Errorf("the file %q is named twice, so its rows would be too", name)
		}
	}
	return nil
}

// openTwice returns a file that can be read again, which for a pipe is a temporary copy.
func openTwice(ctx context.Context, name string) (_ tabular.File, release func(), err error) {
	source := os.Stdin
	if name == "-" {
		name = "standard input"
	} else if source, err = os.Open(name); err != nil {
		return tabular.File{}, nil, err
	} else if info, err := source.Stat(); err == nil && info.Mode().IsRegular() {
		return tabular.File{ReaderAt: source, Name: name, Size: info.Size()}, func() { _ = source.Close() }, nil
	}
	spool, err := os.CreateTemp("", "sqlite-hmm-")
	if err != nil {
		return tabular.File{}, nil, err
	}
	release = func() { _, _ = spool.Close(), os.Remove(spool.Name()) }
	var size int64
	if err = copyUntilDone(ctx, spool, source); err == nil {
		size, err = spool.Seek(0, io.SeekCurrent)
	}
	if err != nil {
		release()
	}
	return tabular.File{ReaderAt: spool, Name: name, Size: size}, release, err
}

// copyUntilDone gives up on a reader that is waiting for input when the context ends.
func copyUntilDone(ctx context.Context, to io.Writer, from io.Reader) error {
	done := make(chan error, 1)
	go func() {
		_, err := io.Copy(to, from)
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A readWatch reports the bytes read from some files, as a share of those expected.
type readWatch struct {
	progress       *output.Progress
	read, expected int64
}

type watchedFile struct {
	io.ReaderAt
	watch *readWatch
}

func (f watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.ReaderAt.ReadAt(p, offset)
	f.watch.read += int64(n)
	f.watch.progress.Set(float64(f.watch.read) / float64(max(1, f.watch.expected)))
	return n, err
}
