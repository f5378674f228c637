package decoded

import (
	"fmt"
	"hash/maphash"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
)

// A sequenceCache serves a join, which comes back to a sequence for each of its rows. It holds little until
// that is seen or foreseen, and then up to half the memory limit. When it is full, it starts over.
type sequenceCache struct {
	sequences map[string]*sourceSequence // by key, so that each is decoded once however it is found
	answers   map[string]*answer         // by the names of questions
	byRowid   map[int64]rowStep
	numerals  map[string]numerals
	bytes     int
	spare     *bridge.Buffer

	// What follows outlasts the content.
	comesBack bool
	served    bool           // whether it has ever had an answer
	asked     map[uint64]int // how often each question has been put to the source, by the hash of its name
	tooWide   bool           // whether the answers to wider questions do not fit
	// The rows that were read for a new question or passed on, and those that were read again.
	useful, reread int
}

// An answer is all the sequences that a question asks for.
type answer struct {
	sequences []*sourceSequence
	byFolds   map[string][]*sourceSequence // for narrower questions
	folded    [][]lookup                   // the columns of those
}

type rowStep struct {
	q    *sourceSequence
	step int
}

// About what a sequence takes besides its rows, and what an entry of a map takes.
const sequenceBytes, entryBytes = 512, 100

// firstBudget is what a cache may hold before a statement has come back to anything.
const firstBudget = 1 << 20

var hashSeed = maphash.MakeSeed()

func (r *reader) budget() int {
	if half := int(r.s.Space.MemoryLimit / 2); r.comesBack || half < firstBudget {
		return half
	}
	return firstBudget
}

// mostUnservedQuestions are kept for nothing before a join is taken to ask for each sequence once.
const mostUnservedQuestions = 64

// isWorthKeeping reports whether the statement may come back to a question's answer. A plain scan mostly does not.
func (k *sequenceCache) isWorthKeeping(q *question) bool {
	return k.comesBack || len(q.by) > 0 && (k.served || len(k.asked) <= mostUnservedQuestions)
}

// makeRoom starts over when the cache is full, unless all that it holds is one sequence.
func (r *reader) makeRoom() error {
	switch {
	case r.bytes <= r.budget() || len(r.sequences) == 1:
		return nil
	case r == r.snapshot:
		return r.errNoSnapshot()
	}
	for _, a := range r.answers {
		r.tooWide = r.tooWide || a.folded != nil
	}
	r.clear()
	return nil
}

func (k *sequenceCache) clear() {
	for _, q := range k.sequences {
		k.recycle(q.buffer)
	}
	k.sequences, k.answers, k.byRowid, k.numerals, k.bytes = nil, nil, nil, nil, 0
}

func (k *sequenceCache) newSequence() *sourceSequence {
	q := &sourceSequence{buffer: k.spare}
	if k.spare = nil; q.buffer == nil {
		q.buffer = bridge.NewBuffer()
	}
	return q
}

func (k *sequenceCache) recycle(buffer *bridge.Buffer) {
	if k.spare != nil {
		k.spare.Free()
	}
	k.spare = buffer
}

// keep returns q, or the same sequence if it is there already.
func (r *reader) keep(q *sourceSequence) *sourceSequence {
	var name []byte
	for place, v := range q.key {
		name = appendValue(name, r.byColumn(place).canonical(v))
	}
	if same := r.sequences[string(name)]; same != nil {
		r.recycle(q.buffer)
		return same
	}
	if r.sequences == nil {
		r.sequences = map[string]*sourceSequence{}
	}
	r.sequences[string(name)], q.kept = q, true
	r.bytes += q.bytes
	return q
}

func (k *sequenceCache) keepAnswer(name []byte, a *answer) {
	if k.answers == nil {
		k.answers = map[string]*answer{}
	}
	k.answers[string(name)] = a
	k.bytes += entryBytes + len(name)
}

// ask notes that a question is put to the source. It reports whether that is for want
// of room, since after the first time an answer is kept if it can be.
func (k *sequenceCache) ask(name []byte) (again bool) {
	if k.asked == nil {
		k.asked = map[uint64]int{}
	}
	hash := maphash.Bytes(hashSeed, name)
	k.asked[hash]++
	k.comesBack = k.comesBack || k.asked[hash] > 1
	return k.asked[hash] > 2
}

// A statement is stopped once it has read rows again so many times as often as it had a use for one.
// Its time would otherwise grow with the square of the source.
const mostRereadings = 10

func (r *reader) countRead(q *sourceSequence, again bool) error {
	r.spent += shortRows + q.rows.Len()
	if !again {
		r.useful += q.rows.Len()
		return nil
	}
	if r.reread += q.rows.Len(); r.reread <= mostRereadings*r.useful {
		return nil
	}
	return fmt.Errorf("the statement keeps coming back to sequences that do not fit in half the memory limit of %d "+
		"bytes; put this table first in a CROSS JOIN, order the other one by the columns of by, or raise the limit with "+
		"hmm_config('memory_limit', bytes)", r.s.Space.MemoryLimit)
}
