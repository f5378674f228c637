package emit

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/fault"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
	"gonum.org/v1/gonum/floats"
)

// Spelling lets a [Categorical] emission judge a rare or unknown word by the
// rare words that resemble it. Its tables are derived from the emission itself.
//
// Where a word's probability in a state would be 0, it becomes
//
//	weight × P(state | spelling) / Tokens[state]
//
// as if the word had been seen a fraction of one time, but never more than the
// state's Unknown share. P(state | spelling) comes from the rare words of the
// same shape, then of ever longer suffixes, then from the word's lower-case
// form, each smoothed toward the one before. These probabilities rank words
// soundly, but do not sum to 1 over all conceivable words.
type Spelling struct {
	Words  []string  // the text of each symbol
	Tokens []float64 // how many words each state emitted in training
}

// Stored models depend on these. They were chosen by five-fold cross-validation
// on the training parts of an English and a Chinese treebank.
const (
	rareCount     = 10.5 // a word is rare if seen fewer times
	longestSuffix = 5
	suffixPrior   = 4   // the weight, in words, of the shorter suffix
	lowerShare    = 0.8 // the weight of the lower-case form against the suffixes
	unseenWeight  = 0.5
)

func (s *Spelling) check(e *categorical) error {
	if len(s.Words) != e.symbols || len(s.Tokens) != e.k.States || e.Unknown == nil {
		return fault.BadParam("rare words", -1, "need a word for each symbol, and tokens and an unknown share for each state")
	}
	for i, tokens := range s.Tokens {
		if !(tokens >= 0 && tokens <= 1e18) {
			return fault.BadParam("tokens", i, "is %v; it must be a count", tokens)
		}
	}
	return nil
}

// A wordShape is the kinds of character in a word, by Unicode class.
type wordShape uint8

const (
	startsUpper wordShape = 1 << iota
	hasDigit
	hasLetter
)

func shapeOf(word string) (shape wordShape) {
	for at, r := range word {
		switch {
		case unicode.IsNumber(r):
			shape |= hasDigit
		case at == 0 && (unicode.IsUpper(r) || unicode.IsTitle(r)):
			shape |= hasLetter | startsUpper
		case unicode.IsLetter(r):
			shape |= hasLetter
		}
	}
	return shape
}

type ending struct {
	shape  wordShape
	suffix string
}

// endings visits the word's shape with ever longer suffixes, from none, until visit returns false.
func endings(word string, visit func(ending) bool) {
	shape, from := shapeOf(word), len(word)
	for length := 0; visit(ending{shape, word[from:]}) && from > 0 && length < longestSuffix; length++ {
		_, size := utf8.DecodeLastRuneInString(word[:from])
		from -= size
	}
}

// A suffixModel estimates P(state | spelling) by successive abstraction, as the TnT tagger does.
type suffixModel struct {
	e        *categorical
	symbols  map[string]int
	perProb  []float64 // turns a state's probabilities back into counts
	prior    []float64 // P(state | a rare word)
	byEnding map[ending][]float64
}

func (e *categorical) newSuffixModel(m *work.Meter) *suffixModel {
	n := e.k.States
	s := &suffixModel{e, make(map[string]int, e.symbols), make([]float64, n), vec.Filled(n, 1), map[ending][]float64{}}
	for i, tokens := range e.Spelling.Tokens {
		if e.Unknown[i] < 1 {
			s.perProb[i] = tokens / (1 - e.Unknown[i])
		}
	}
	counts := make([]float64, n)
	for symbol, word := range e.Spelling.Words {
		s.symbols[word] = symbol
		m.AddNumbers(longestSuffix * (n + 100))
		total := s.count(symbol)
		if total == 0 || total >= rareCount {
			continue
		}
		// Each rare word has one vote, shared among its states.
		for i := range counts {
			counts[i] = e.Prob[i][symbol] * s.perProb[i] / max(1, total)
		}
		floats.Add(s.prior, counts)
		endings(word, func(end ending) bool {
			if s.byEnding[end] == nil {
				s.byEnding[end] = make([]float64, n)
			}
			floats.Add(s.byEnding[end], counts)
			return true
		})
	}
	s.prior = vec.Divided(s.prior, vec.Sum(s.prior))
	return s
}

// count returns how often a symbol was seen.
func (s *suffixModel) count(symbol int) (total float64) {
	for i, row := range s.e.Prob {
		total += row[symbol] * s.perProb[i]
	}
	return total
}

// estimate sets probs to the probability of an unseen word in each state.
func (s *suffixModel) estimate(probs []float64, word string) {
	copy(probs, s.prior)
	endings(word, func(end ending) bool {
		counts := s.byEnding[end]
		total := vec.Sum(counts) + suffixPrior
		for i, count := range counts {
			probs[i] = (count + suffixPrior*probs[i]) / total
		}
		return counts != nil
	})
	lower := strings.ToLower(word)
	if symbol, known := s.symbols[lower]; known && lower != word {
		for i, total := 0, s.count(symbol); i < len(probs) && total > 0; i++ {
			probs[i] += lowerShare * (s.e.Prob[i][symbol]*s.perProb[i]/total - probs[i])
		}
	}
	for i := range probs {
		probs[i] = min(unseenWeight*probs[i]/max(1, s.perProb[i]), s.e.Unknown[i])
	}
}

// fillZeros replaces the zeros among a rare symbol's probabilities with estimates.
func (s *suffixModel) fillZeros(probs []float64, symbol int) {
	if s.count(symbol) >= rareCount {
		return
	}
	s.estimate(probs, s.e.Spelling.Words[symbol])
	for i, row := range s.e.Prob {
		if row[symbol] > 0 {
			probs[i] = row[symbol]
		}
	}
}
