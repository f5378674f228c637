package hmm

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// A crew shares out tasks between the calling goroutine and helpers that end
// with each call. Only the caller polls, so poll may use what is bound to its thread.
type crew struct {
	spaces []*Workspace // the first is the caller's
	halted atomic.Bool
	cause  error
}

var errHalted = errors.New("halted")

func newCrew(threads int, poll func() error) *crew {
	c := &crew{spaces: make([]*Workspace, threads)}
	for i := range c.spaces {
		c.spaces[i] = &Workspace{Interrupt: func() error {
			if c.halted.Load() {
				return errHalted
			}
			return nil
		}}
	}
	c.caller().Interrupt = func() error {
		if c.cause == nil {
			c.cause = recovering(poll)
			c.halted.Store(c.cause != nil)
		}
		return c.cause
	}
	return c
}

// caller returns the calling goroutine's workspace.
func (c *crew) caller() *Workspace { return c.spaces[0] }

// A scheduler runs tasks 0 up to count, and returns the error of the first that fails.
type scheduler func(count int, task func(w *Workspace, i int) error) error

// alone returns the scheduler that runs every task in w.
func alone(w *Workspace) scheduler {
	return func(count int, task func(*Workspace, int) error) error {
		for i := range count {
			if err := task(w, i); err != nil {
				return err
			}
		}
		return nil
	}
}

// each is the crew's scheduler.
func (c *crew) each(count int, task func(w *Workspace, i int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var failed atomic.Bool
	work := func(w *Workspace) {
		for !failed.Load() {
			i := int(next.Add(1) - 1)
			if i >= count {
				return
			}
			if errs[i] = recovering(func() error { return task(w, i) }); errs[i] != nil {
				failed.Store(true)
			}
		}
	}
	var helpers sync.WaitGroup
	for _, w := range c.spaces[1:max(1, min(len(c.spaces), count))] {
		helpers.Go(func() { work(w) })
	}
	work(c.caller())
	if count > 1 && len(c.spaces) > 1 {
		c.await(&helpers)
	}
	return cmp.Or(c.cause, cmp.Or(errs...))
}

func (c *crew) await(helpers *sync.WaitGroup) {
	done := make(chan struct{})
	go func() {
		helpers.Wait()
		close(done)
	}()
	ticker := time.NewTicker(5 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return
		case <-ticker.C:
			_ = c.caller().Interrupt() // the cause is kept in the crew
		}
	}
}

// recovering turns a panic into an error. On a helper it would end the whole
// process, and on the caller it would leave the helpers running.
func recovering(task func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	defer catchInterruption(&err)
	return task()
}
