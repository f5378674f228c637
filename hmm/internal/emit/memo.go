package emit

import (
	"math"
	"sync/atomic"
)

// A memo keeps recent results of a pure function for all models and goroutines, in bounded memory.
// So a short sequence gains from earlier ones, and no result depends on what was asked before.
type memo[V any] [memoSlots]atomic.Pointer[memoEntry[V]]

const (
	memoBits  = 14
	memoSlots = 1 << memoBits
	// A result may lie in any of so many slots, so that two in steady use seldom evict each other.
	memoWays = 4
)

// A memoKey is a distribution, and a place in it.
type memoKey struct {
	family *Description
	params [3]float64
	at     float64
}

type memoEntry[V any] struct {
	key   memoKey
	value V
}

func (m *memo[V]) get(key memoKey, find func() V) *memoEntry[V] {
	const golden = 0x9e3779b97f4a7c15
	hash := math.Float64bits(key.at)
	for _, x := range key.params {
		hash = (hash^hash>>32)*golden + math.Float64bits(x)
	}
	hash = (hash ^ hash>>32) * golden
	slots := m[hash>>(64-memoBits)&^(memoWays-1):][:memoWays]
	free := int(hash >> (64 - memoBits) % memoWays)
	for way := range slots {
		entry := slots[way].Load()
		if entry == nil {
			free = way
			break
		}
		if entry.key == key {
			return entry
		}
	}
	entry := &memoEntry[V]{key, find()}
	slots[free].Store(entry)
	return entry
}

// countTails holds the probabilities of less than a count, of that count, and of more.
var countTails memo[[3]float64]
