package output

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// Whole passes on what write produces only once that has succeeded, so that no part of a result is taken for all of it.
func Whole(to io.Writer, write func(io.Writer) error) error {
	s := new(spool)
	err := write(s)
	if s.file != nil {
		defer func() { _, _ = s.file.Close(), os.Remove(s.file.Name()) }()
		if err == nil {
			_, err = s.file.Seek(0, io.SeekStart)
		}
		if err == nil {
			_, err = io.Copy(to, s.file)
		}
	}
	if err == nil {
		_, err = s.latest.WriteTo(to)
	}
	return err
}

// A spool holds its latest bytes in memory, and the earlier ones in a temporary file.
type spool struct {
	file   *os.File
	latest bytes.Buffer
}

const spoolMemory = 1 << 20

func (s *spool) Write(p []byte) (n int, err error) {
	if n, _ = s.latest.Write(p); s.latest.Len() < spoolMemory { // a buffer cannot fail
		return n, nil
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "sqlite-hmm-"); err != nil {
			return 0, errNoRoom(err)
		}
		// A closed pipe ends the process without a chance to tidy up. Windows refuses this, but has no such signal.
		_ = os.Remove(s.file.Name())
	}
	if _, err = s.latest.WriteTo(s.file); err != nil {
		return 0, errNoRoom(err)
	}
	return n, nil
}

func errNoRoom(err error) error {
	return fmt.Errorf("cannot hold the rows until all are done: %w; set TMPDIR (on Windows, TMP) to a folder with room, "+
		"or give --into", err)
}
