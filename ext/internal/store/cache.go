package store

import (
	"fmt"
	"math"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
)

// The cache drops the models used longest ago to stay within this, but always keeps the latest.
const mostCachedBytes = 256 << 20

// A key is an id, or else the text of a name or a document.
type key struct {
	id       int64
	text     string
	database string // empty for any
}

func (k key) String() string {
	if k.text == "" {
		return fmt.Sprint("with id ", k.id)
	}
	return "named " + jsontext.Excerpt(k.text)
}

// An Entry is a model in the cache.
type Entry struct {
	*document.Model
	Token uintptr // unique on the connection

	key  key
	size int64

	// For a stored model:
	database     *database
	id, revision int64
	name         string
	fingerprint  string // once it has been compared with another database's
	checked      uint64 // the connection's clock when the revision was last read
}

type cache struct {
	entries   *simplelru.LRU[key, *Entry]
	latest    *Entry // spares a lookup for each row of a query on one model
	byToken   map[uintptr]*Entry
	bytes     int64
	lastToken uintptr
}

func (c *cache) len() int { return len(c.byToken) }

func (c *cache) find(k key) *Entry {
	if c.entries != nil && (c.latest == nil || c.latest.key != k) {
		c.latest, _ = c.entries.Get(k)
	}
	return c.latest
}

// add takes an entry whose key owns its text.
func (c *cache) add(e *Entry, memoryLimit int64) {
	if c.entries == nil {
		c.byToken = map[uintptr]*Entry{}
		c.entries, _ = simplelru.NewLRU(math.MaxInt, c.forget) // it fails only for a size below 1
	}
	c.entries.Remove(e.key)
	c.lastToken++
	e.Token = c.lastToken
	e.size = e.Size() + int64(len(e.key.text))
	c.entries.Add(e.key, e)
	c.byToken[e.Token] = e
	c.latest = e
	c.bytes += e.size
	for c.len() > 1 && c.bytes > min(mostCachedBytes, memoryLimit) {
		c.entries.RemoveOldest()
	}
}

func (c *cache) forget(_ key, e *Entry) {
	delete(c.byToken, e.Token)
	c.bytes -= e.size
	if c.latest == e {
		c.latest = nil
	}
}

func (c *cache) dropStored() {
	for _, e := range c.byToken {
		if e.Stored() {
			c.entries.Remove(e.key)
		}
	}
}
