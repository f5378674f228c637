package work

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestNoHelperOutlivesAFailedPoll(t *testing.T) {
	polls := map[string]func() error{
		"error": func() error { return errors.New("boom") },
		"panic": func() error { panic("boom") },
	}
	for name, poll := range polls {
		for moment, callerWorks := range map[string]bool{"at work": true, "in wait": false} {
			t.Run(name+" "+moment, func(t *testing.T) {
				c := NewPool(2, func(m *Meter) *Meter { return m }, poll)
				var begun sync.WaitGroup
				var running atomic.Int32
				begun.Add(2)
				err := c.Each(2, func(w *Meter, _ int) (err error) {
					running.Add(1)
					defer running.Add(-1)
					begun.Done()
					begun.Wait() // so that each has one task
					for err == nil && (callerWorks || w != c.Caller()) {
						err = w.Interrupt()
					}
					return err
				})
				if err == nil || !strings.Contains(err.Error(), "boom") || running.Load() != 0 {
					t.Errorf("the error is %v, and %d tasks still run", err, running.Load())
				}
			})
		}
	}
}
