package store

import (
	"container/list"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
)

// The cache drops the models used longest ago to stay within both bounds, but always keeps the latest.
const (
	mostCachedBytes  = 256 << 20
	mostCachedModels = 4096
)

// A key is an id, or else the text of a name or a document.
type key struct {
	id   int64
	text string
}

// An Entry is a model in the cache.
type Entry struct {
	*document.Model
	Token uintptr // unique on the connection

	key     key
	size    int64
	element *list.Element

	// For a stored model:
	stored       bool
	id, revision int64
	name         string
	checked      uint64 // the connection's clock when the revision was last read
}

type cache struct {
	byID      map[int64]*Entry
	byText    map[string]*Entry
	byToken   map[uintptr]*Entry
	recency   list.List
	bytes     int64
	lastToken uintptr
}

func (c *cache) find(k key) *Entry {
	if k.text == "" {
		return c.byID[k.id]
	}
	return c.byText[k.text]
}

// add takes an entry whose key owns its text.
func (c *cache) add(e *Entry, memoryLimit int64) {
	if c.byID == nil {
		c.byID, c.byText, c.byToken = map[int64]*Entry{}, map[string]*Entry{}, map[uintptr]*Entry{}
	}
	if old := c.find(e.key); old != nil {
		c.remove(old)
	}
	if e.key.text == "" {
		c.byID[e.key.id] = e
	} else {
		c.byText[e.key.text] = e
	}
	c.lastToken++
	e.Token, e.size, e.element = c.lastToken, e.Size()+int64(len(e.key.text)), c.recency.PushFront(e)
	c.byToken[e.Token], c.bytes = e, c.bytes+e.size
	for c.recency.Len() > 1 && (c.bytes > min(mostCachedBytes, memoryLimit) || c.recency.Len() > mostCachedModels) {
		c.remove(c.recency.Back().Value.(*Entry))
	}
}

func (c *cache) remove(e *Entry) {
	if e.key.text == "" {
		delete(c.byID, e.key.id)
	} else {
		delete(c.byText, e.key.text)
	}
	delete(c.byToken, e.Token)
	c.recency.Remove(e.element)
	c.bytes -= e.size
}

func (c *cache) dropStored() {
	for _, e := range c.byToken {
		if e.stored {
			c.remove(e)
		}
	}
}
