package work

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// A Pool shares out tasks between the calling goroutine and helpers that end with each call.
// Each has a workspace W of its own. Only the caller polls, so poll may use what is bound to its thread.
type Pool[W any] struct {
	workspaces []*W // the first is the caller's
	poll       func() error
	halted     atomic.Bool
	cause      error
}

var errHalted = errors.New("halted")

// NewPool returns a pool. meterOf finds the meter within a workspace.
func NewPool[W any](threads int, meterOf func(*W) *Meter, poll func() error) *Pool[W] {
	p := &Pool[W]{poll: poll}
	for range threads {
		w := new(W)
		meterOf(w).Interrupt = p.pollHelper
		p.workspaces = append(p.workspaces, w)
	}
	meterOf(p.Caller()).Interrupt = p.pollCaller
	return p
}

func (p *Pool[W]) pollHelper() error {
	if p.halted.Load() {
		return errHalted
	}
	return nil
}

func (p *Pool[W]) pollCaller() error {
	if p.cause == nil {
		p.cause = recovering(p.poll)
		p.halted.Store(p.cause != nil)
	}
	return p.cause
}

// Limit leaves at most so many threads, and calls set for the workspace of each.
func (p *Pool[W]) Limit(threads int, set func(*W)) {
	p.workspaces = p.workspaces[:min(threads, len(p.workspaces))]
	for _, w := range p.workspaces {
		set(w)
	}
}

// Caller returns the calling goroutine's workspace.
func (p *Pool[W]) Caller() *W { return p.workspaces[0] }

// A Scheduler runs tasks 0 up to count, and returns the error of the first that fails.
type Scheduler[W any] func(count int, task func(w *W, i int) error) error

// Serial returns the scheduler that runs every task in w.
func Serial[W any](w *W) Scheduler[W] {
	return func(count int, task func(*W, int) error) error {
		for i := range count {
			if err := task(w, i); err != nil {
				return err
			}
		}
		return nil
	}
}

// Each is the pool's [Scheduler].
func (p *Pool[W]) Each(count int, task func(w *W, i int) error) error {
	errs := make([]error, count)
	var next atomic.Int64
	var failed atomic.Bool
	takeTasks := func(w *W) {
		for !failed.Load() {
			i := int(next.Add(1) - 1)
			if i >= count {
				return
			}
			errs[i] = recovering(func() error { return task(w, i) })
			if errs[i] != nil {
				failed.Store(true)
			}
		}
	}
	var helpers sync.WaitGroup
	for _, w := range p.workspaces[1:max(1, min(len(p.workspaces), count))] {
		helpers.Go(func() { takeTasks(w) })
	}
	takeTasks(p.Caller())
	if count > 1 && len(p.workspaces) > 1 {
		p.await(&helpers)
	}
	return cmp.Or(p.cause, cmp.Or(errs...))
}

func (p *Pool[W]) await(helpers *sync.WaitGroup) {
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
			_ = p.pollCaller() // the cause is kept in the pool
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
	defer Catch(&err)
	return task()
}
