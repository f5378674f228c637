package sequence

import (
	"cmp"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
)

// FindEnds follows [LayoutDetector.SetInputs]. Where steps are objects, only all of them show which channel is the
// first, and so which steps are in an end. It then looks at the data again, without those.
func (s *LayoutDetector) FindEnds(data []Data) error {
	channels := s.channels()
	if s.Ends == nil || s.byName == nil || len(channels) == 0 {
		return nil
	}
	// If the keys come in several orders, any channel that has led a step may be the one with the ends.
	leading := slices.MinFunc(channels, func(a, b *detected) int { return cmp.Compare(a.earliest, b.earliest) }).earliest
	holder := slices.IndexFunc(channels, func(c *detected) bool { return c.earliest == leading && c.namesEnd })
	s.first = channels[max(0, holder)]
	for _, channel := range s.byName {
		channel.evidence = evidence{}
	}
	for _, one := range data {
		if err := s.Add(one); err != nil {
			return err
		}
	}
	return nil
}

func (s *LayoutDetector) namesEnd(value jsontext.Value) bool {
	if s.Ends == nil || value == nil {
		return false
	}
	_, found := s.Ends.Find(value.Name(&s.scratch))
	return found
}

// isEnd reports whether a value belongs to a step that is in an end.
func (s *LayoutDetector) isEnd(channel *detected, value jsontext.Value) bool {
	if s.byName != nil {
		channel.namesEnd = channel.namesEnd || s.namesEnd(value)
	} else if channel.place == 0 {
		s.ended = s.namesEnd(value)
	}
	return s.ended
}
