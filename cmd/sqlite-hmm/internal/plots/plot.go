package plots

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/chart"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/database"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

// A Request says what to draw.
type Request struct {
	sources.Source
	Model, Out, Kind string
	Sequence         string   // the name of the one to draw
	Shown            []string // the columns of a series
	Since, Until     string
	Unusual          float64 // the p-value below which a step is marked
	Filtered, Force  bool
}

type plotter struct {
	Request

	db     *database.DB
	model  *driver.Model
	figure chart.Figure
	// Conditions on the decoded table: for the sequence to draw, and for that with its check.
	sequenceOnly, wanted string
	rows                 int // that meet them
}

var KindsOfRows = []string{"series", "sequences", "distributions", "residuals"}

func (p *Request) Format() string {
	return strings.TrimPrefix(strings.ToLower(filepath.Ext(p.Out)), ".")
}

func (p *Request) Wants(kind string) bool { return p.Kind == "all" || p.Kind == kind }

// Draw writes the picture to its file.
func Draw(db *database.DB, request Request) (err error) {
	p := &plotter{Request: request, db: db}
	debug.SetGCPercent(25) // the heap is a few long arrays, which cost the collector little
	if p.model, err = models.Load(p.db, p.Model); err != nil {
		return err
	}
	p.figure.States = models.Labels(p.model.States)
	if p.Wants("transitions") {
		p.addMatrix()
	}
	if p.model.Fit != nil && len(p.model.Fit.History) > 0 && p.Wants("convergence") {
		p.figure.History = p.model.Fit.History
	} else if p.Kind == "convergence" {
		return fmt.Errorf("model %q has no report of a fit, as it was written or edited by hand", p.Model)
	}
	if p.Table != "" && (p.Kind == "all" || slices.Contains(KindsOfRows, p.Kind)) {
		if err := p.addRows(); err != nil {
			return err
		}
	}
	picture, err := p.figure.Render(p.Format())
	if err != nil {
		return err
	}
	return os.WriteFile(p.Out, picture, 0o666)
}

func (p *plotter) addMatrix() {
	numbers := models.MatrixOf(p.model)
	m := &chart.Matrix{Title: "Transitions", Top: 1, Rows: numbers.Rows, NoDiagonal: numbers.NoDiagonal}
	switch {
	case p.model.Rates != nil:
		m.Title, m.Top = "Rates per "+models.TimeUnit(p.model), slices.Max(slices.Concat(m.Rows...))
	case p.model.Duration != nil:
		m.Title = "The state after a stay"
	case p.model.TransitionCoef != nil:
		m.Title = "Transitions at " + models.BaseInputs(p.model)
	}
	p.figure.Matrix = m
}

func (p *plotter) addRows() error {
	if err := p.Bind(p.db, p.model, &p.Shown); err != nil {
		return err
	}
	p.figure.Title = p.Table
	if err := p.chooseSequence(); err != nil {
		return err
	}
	if err := p.CreateDecoded(p.db, sources.DecodedTable, p.Model); err != nil {
		return err
	}
	p.figure.Title += ", decoded by " + p.Model
	p.wanted = p.sequenceOnly
	if !p.Force {
		possible, err := p.CheckFit(p.db, p.Model, p.model, !p.Filtered)
		if err != nil {
			return err
		}
		p.wanted += " AND " + possible
	}
	switch p.Kind {
	case "sequences":
		return p.addStrips()
	case "distributions":
		return p.addDistributions()
	case "residuals":
		return p.addResiduals()
	}
	return p.addSeries()
}

// chooseSequence narrows the rows to the sequence that was named, or for a series to the first.
func (p *plotter) chooseSequence() error {
	p.sequenceOnly = "1"
	if err := p.db.Get(&p.rows, "SELECT count(*) FROM "+p.From()); err != nil || p.By == nil ||
		p.Sequence == "" && !p.Wants("series") {
		return err
	}
	found := false
	err := p.db.Each(fmt.Sprintf("SELECT %s, %s FROM %s WHERE ?1 IN ('', %[1]s) ORDER BY %[4]s LIMIT 1",
		p.SequenceName(), p.ByLiterals(), p.From(), p.Rowid), []any{p.Sequence}, func(row []any) error {
		found = true
		p.figure.Title += fmt.Sprintf(", %s %s", strings.Join(p.By, ","), output.Plain(row[0]))
		for i, by := range p.By {
			p.sequenceOnly += fmt.Sprintf(" AND %s IS %s", sources.Column(by), output.Plain(row[1+i]))
		}
		return nil
	})
	if err == nil && !found && p.Sequence != "" {
		err = fmt.Errorf("no row of %q has %s = %q", p.Table, strings.Join(p.By, ","), p.Sequence)
	}
	all := p.rows
	if err == nil {
		err = p.db.Get(&p.rows, "SELECT count(*) FROM "+p.From()+" WHERE "+p.sequenceOnly)
	}
	if p.rows == all && p.Wants("series") { // one long series, which is quicker to read without its name
		p.By, p.sequenceOnly = nil, "1"
	}
	return err
}
