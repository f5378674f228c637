package store

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/document"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/jsontext"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sequence"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
	"github.com/sqlite-hmm/sqlite-hmm/hmm"
)

// A loader reads one model. Users edit these rows by hand, so it trusts nothing in them.
type loader struct {
	*Store
	database *database
	id       sqlite.Value
	version  int // of the schema
	budget   document.Budget

	params           hmm.Params
	states           *sequence.Names
	channels, inputs *sequence.Names
	clusters         *sequence.Names
	families         []hmm.Family // nil if the model has no rows in hmm_channels
	independent      bool
	backoff          bool
	clock            *sequence.Clock
	waves            *sequence.Names // that hmm_dynamics has

	symbols    []*sequence.Names
	emissions  [][]emissionRow // per channel
	unknown    []float64       // from hmm_states
	parameters map[parameter]float64
	covarying  []bool // per channel
}

type emissionRow struct {
	state, symbol int
	prob          float64
}

func load(s *Store, d *database, r revision, owner string) (*document.Model, error) {
	l := &loader{Store: s, database: d, id: r.id, version: r.schemaVersion, budget: document.Budget{Limit: s.MemoryLimit},
		states: sequence.NewNames(), channels: sequence.NewNames(), inputs: sequence.NewNames()}
	for _, read := range []func() error{
		l.readStates, l.readTransitions, l.readChannels, l.readDynamics, l.readEmissions, l.readParameters,
		l.fillEnds, l.buildEmissions,
	} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	m, err := document.New(l.params, document.Naming{
		Owner: owner, States: l.states, Channels: l.channels, Inputs: l.inputs, Symbols: l.symbols, Clock: l.clock,
		Clusters: l.clusters,
	}, s.Meter)
	if err != nil {
		return nil, err
	}
	return m, hmm.CheckMemory(float64(m.Size()), s.MemoryLimit)
}

// rows visits the model's rows of a table, and says which table an error is in.
func (l *loader) rows(
	table, columns, clauses string, visit func(row []sqlite.Value) error, args ...sqlite.Value,
) error {
	count := 0.0
	return l.database.query("SELECT "+columns+" FROM %[1]s."+table+clauses,
		func(row []sqlite.Value) error {
			if err := visit(row); err != nil {
				return fmt.Errorf("in %s, %w", table, err)
			}
			count++
			return hmm.CheckMemory(48*count, l.MemoryLimit)
		}, append([]sqlite.Value{l.id}, args...)...)
}

// The ways to find a model's rows.
const (
	inAnyOrder = " WHERE model_id = ?1"
	byRowid    = inAnyOrder + " ORDER BY rowid"
	byScan     = " NOT INDEXED WHERE model_id = ?1 AND rowid BETWEEN ?2 AND ?3 ORDER BY rowid"
)

// planEmissions chooses a scan, which needs no sort, unless the rows lie thinly among those of other models.
func (l *loader) planEmissions() (clauses string, args []sqlite.Value, err error) {
	clauses = byRowid
	err = l.rows("hmm_emissions", "min(rowid), max(rowid), count(*)", inAnyOrder, func(row []sqlite.Value) error {
		if count := row[2].Float(); count > 0 && row[1].Float()-row[0].Float() < 4*count {
			clauses, args = byScan, slices.Clone(row[:2])
		}
		return nil
	})
	return clauses, args, err
}

// inputFamily marks the rows of hmm_channels that are inputs.
const inputFamily = "input"

func nameIn(v sqlite.Value, column string) (string, error) {
	if name := v.String(); v.Type != sqlite.Null && name != "" {
		return name, nil
	}
	return "", fmt.Errorf("a %s is empty; give it a name", column)
}

func (l *loader) state(v sqlite.Value) (int, error) {
	if state, ok := l.states.Find(v.Bytes()); ok {
		return state, nil
	}
	return 0, fmt.Errorf("state %s is undeclared (hmm_states has: %s)", jsontext.Excerpt(v.String()), l.states)
}

func (l *loader) channel(v sqlite.Value) (int, error) {
	if channel, ok := l.channels.Find(v.Bytes()); ok || l.channels.Len() == 1 && v.String() == "0" {
		return channel, nil
	}
	return 0, fmt.Errorf("channel %s is undeclared (hmm_channels has: %s)", jsontext.Excerpt(v.String()), l.channels)
}

func (l *loader) input(v sqlite.Value) (int, error) {
	if input, ok := l.inputs.Find(v.Bytes()); ok {
		return input, nil
	}
	return 0, fmt.Errorf("input %s is undeclared; add it to hmm_channels with the family 'input'",
		jsontext.Excerpt(v.String()))
}

func number(v sqlite.Value, column string, state sqlite.Value) (float64, error) {
	return numberOf(v, column, "state", state)
}

// numberOf is [number] for what belongs to another kind of thing than a state.
func numberOf(v sqlite.Value, column, kind string, owner sqlite.Value) (float64, error) {
	if !v.IsNumber() || math.IsInf(v.Float(), 0) {
		return 0, fmt.Errorf("%s of %s %s is %s; it must be a finite number", column, kind, jsontext.Excerpt(owner.String()),
			jsontext.Excerpt(v.String()))
	}
	return v.Float(), nil
}

func (l *loader) readStates() error {
	var columns [3][]float64
	var given [3]bool
	err := l.rows("hmm_states", "state, start, stop, unknown", byRowid, func(row []sqlite.Value) error {
		name, err := nameIn(row[0], "state")
		if _, added := l.states.Add(name); err == nil && !added {
			err = fmt.Errorf("state %s is repeated; keep one", jsontext.Excerpt(name))
		}
		for i, column := range []string{"start", "stop", "unknown"} {
			x := 0.0
			if row[i+1].Type != sqlite.Null && err == nil {
				x, err = number(row[i+1], column, row[0])
				given[i] = true
			}
			columns[i] = append(columns[i], x)
		}
		return err
	})
	n := l.states.Len()
	if err == nil && n == 0 {
		err = errors.New("it has no rows in hmm_states; insert its states")
	}
	l.params.Start = columns[0]
	if !given[0] {
		l.params.Start = slices.Repeat([]float64{1 / float64(n)}, n)
	}
	if given[1] {
		l.params.Stop = columns[1]
	}
	if given[2] {
		l.unknown = columns[2]
	}
	if err != nil {
		return err
	}
	return l.budget.Spend(n)
}

func (l *loader) readTransitions() error {
	l.params.Transition = document.Matrix(l.states.Len(), l.states.Len())
	return l.rows("hmm_transitions", "state, next_state, prob", inAnyOrder, func(row []sqlite.Value) error {
		from, err := l.state(row[0])
		if err != nil {
			return err
		}
		to, err := l.state(row[1])
		if err == nil {
			l.params.Transition[from][to], err = number(row[2], "prob", row[0])
		}
		return err
	})
}

func (l *loader) readChannels() error {
	err := l.rows("hmm_channels", "channel, family, independent", byRowid, func(row []sqlite.Value) error {
		name, err := nameIn(row[0], "channel")
		if err != nil {
			return err
		}
		if row[1].String() == inputFamily {
			l.inputs.Add(name)
			return nil
		}
		if _, added := l.channels.Add(name); !added || l.channels.Len() > hmm.MaxChannels {
			return fmt.Errorf("channel %s is repeated, or one more than the limit of %d", jsontext.Excerpt(name),
				hmm.MaxChannels)
		}
		family, err := document.ParseFamily(row[1].String())
		l.families = append(l.families, family)
		l.independent = l.independent || row[2].String() != "0" || family != l.families[0]
		return err
	})
	if l.families == nil {
		l.channels.Add("0")
	}
	return err
}

func (l *loader) readEmissions() error {
	l.symbols, l.emissions = make([]*sequence.Names, l.channels.Len()), make([][]emissionRow, l.channels.Len())
	clauses, args, err := l.planEmissions()
	if err != nil {
		return err
	}
	return l.rows("hmm_emissions", "state, symbol, prob, channel", clauses, func(row []sqlite.Value) error {
		state, stateErr := l.state(row[0])
		name, nameErr := nameIn(row[1], "symbol")
		prob, probErr := number(row[2], "prob", row[0])
		c, channelErr := l.channel(row[3])
		if err := cmp.Or(stateErr, nameErr, probErr, channelErr); err != nil {
			return err
		}
		if l.symbols[c] == nil {
			l.symbols[c] = sequence.NewNames()
		}
		symbol, _ := l.symbols[c].Add(name)
		l.emissions[c] = append(l.emissions[c], emissionRow{state, symbol, prob})
		return nil
	}, args...)
}
