package hmm

import (
	"strings"
	"unicode"
	"unicode/utf8"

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
		return badParam("rare words", -1, "need a word for each symbol, and tokens and an unknown share for each state")
	}
	for i, tokens := range s.Tokens {
		if !(tokens >= 0 && tokens <= 1e18) {
			return badParam("tokens", i, "is %v; it must be a count", tokens)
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

type guesser struct {
	e        *categorical
	symbols  map[string]int
	perProb  []float64 // turns a state's probabilities back into counts
	prior    []float64 // P(state | a rare word)
	byEnding map[ending][]float64
}

func (e *categorical) newGuesser(w *Workspace) *guesser {
	n := e.k.States
	g := &guesser{e, make(map[string]int, e.symbols), make([]float64, n), filled(n, 1), map[ending][]float64{}}
	for i, tokens := range e.Spelling.Tokens {
		if e.Unknown[i] < 1 {
			g.perProb[i] = tokens / (1 - e.Unknown[i])
		}
	}
	counts := make([]float64, n)
	for symbol, word := range e.Spelling.Words {
		g.symbols[word] = symbol
		w.handle(longestSuffix * (n + 100))
		total := g.count(symbol)
		if total == 0 || total >= rareCount {
			continue
		}
		// Each rare word has one vote, shared among its states.
		for i := range counts {
			counts[i] = e.Prob[i][symbol] * g.perProb[i] / max(1, total)
		}
		floats.Add(g.prior, counts)
		endings(word, func(end ending) bool {
			if g.byEnding[end] == nil {
				g.byEnding[end] = make([]float64, n)
			}
			floats.Add(g.byEnding[end], counts)
			return true
		})
	}
	g.prior = divided(g.prior, sum(g.prior))
	return g
}

// count returns how often a symbol was seen.
func (g *guesser) count(symbol int) (total float64) {
	for i, row := range g.e.Prob {
		total += row[symbol] * g.perProb[i]
	}
	return total
}

// guess sets probs to the probability of an unseen word in each state.
func (g *guesser) guess(probs []float64, word string) {
	copy(probs, g.prior)
	endings(word, func(end ending) bool {
		counts := g.byEnding[end]
		total := sum(counts) + suffixPrior
		for i, count := range counts {
			probs[i] = (count + suffixPrior*probs[i]) / total
		}
		return counts != nil
	})
	lower := strings.ToLower(word)
	if symbol, known := g.symbols[lower]; known && lower != word {
		for i, total := 0, g.count(symbol); i < len(probs) && total > 0; i++ {
			probs[i] += lowerShare * (g.e.Prob[i][symbol]*g.perProb[i]/total - probs[i])
		}
	}
	for i := range probs {
		probs[i] = min(unseenWeight*probs[i]/max(1, g.perProb[i]), g.e.Unknown[i])
	}
}

// complete replaces the zeros among a rare symbol's probabilities with guesses.
func (g *guesser) complete(probs []float64, symbol int) {
	if g.count(symbol) >= rareCount {
		return
	}
	g.guess(probs, g.e.Spelling.Words[symbol])
	for i, row := range g.e.Prob {
		if row[symbol] > 0 {
			probs[i] = row[symbol]
		}
	}
}
