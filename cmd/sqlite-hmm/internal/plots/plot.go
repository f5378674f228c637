// Package plots asks SQL for what package chart draws.
package plots

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/chart"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/ident"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/models"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/output"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/sqlite-hmm/internal/sources"
)

// A Request says what to draw.
type Request struct {
	sources.Source
	Name            string // of the model
	Out, Kind       string
	Sequence        string   // the name of the one to draw
	Shown           []string // the columns of a series
	Since, Until    string
	Unusual         float64 // the p-value below which a step is marked
	Filtered, Force bool
}

type plotter struct {
	Request

	figure chart.Figure
	period *sources.Period
	// Conditions on the decoded table: for the sequence and about the period to draw, and for that with its check.
	sequenceOnly, wanted string
	rows                 int // that meet them, if that is known
}

// KindsOfRows are the pictures that need a table.
var KindsOfRows = []string{"series", "sequences", "prevalence", "distributions", "residuals"}

// Format returns that of the file, by its extension.
func (p *Request) Format() string {
	return strings.TrimPrefix(strings.ToLower(filepath.Ext(p.Out)), ".")
}

// Wants reports whether the picture includes a kind.
func (p *Request) Wants(kind string) bool { return p.Kind == "all" || p.Kind == kind }

// Draw writes the picture to its file.
func Draw(request Request) (err error) {
	p := &plotter{Request: request}
	debug.SetGCPercent(25) // the heap is a few long arrays, which cost the collector little
	if p.Model, err = models.Load(p.DB, p.Name); err != nil {
		return err
	}
	p.figure.States = p.Model.States
	if p.Wants("transitions") {
		p.addMatrix()
	}
	if p.Model.Fit != nil && len(p.Model.Fit.History) > 0 && p.Wants("convergence") {
		p.figure.History = p.Model.Fit.History
	} else if p.Kind == "convergence" {
		return fmt.Errorf("model %q has no report of a fit, as it was written or edited by hand", p.Name)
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
	m := &chart.Matrix{Title: "Transitions", Top: 1}
	m.Rows, m.NoDiagonal = p.Model.Matrix()
	switch {
	case p.Model.Rates != nil:
		m.Title, m.Top = "Rates per "+p.Model.Unit(), slices.Max(slices.Concat(m.Rows...))
	case p.Model.Duration != nil:
		m.Title = "The state after a stay"
	case p.Model.TransitionCoef != nil:
		m.Title = "Transitions at " + p.Model.BaseInputs()
	}
	p.figure.Matrix = m
}

func (p *plotter) addRows() error {
	if err := p.Bind(p.Model, &p.Shown); err != nil {
		return err
	}
	p.figure.Title = p.Table
	if p.Model.Scored() && (p.Kind == "distributions" || p.Kind == "residuals") {
		return fmt.Errorf("model %q takes scores from elsewhere, so it has no %s; try --kind series", p.Name, p.Kind)
	}
	if err := p.chooseSequence(); err != nil {
		return err
	}
	if p.Sequence != "" {
		p.Only = p.sequenceOnly
	}
	if err := p.narrow(); err != nil {
		return err
	}
	p.figure.Title += ", decoded by " + p.Name
	switch p.Kind {
	case "sequences":
		return p.addStrips()
	case "prevalence":
		return p.addPrevalence()
	case "distributions":
		return p.addDistributions()
	case "residuals":
		return p.addResiduals()
	}
	return p.addSeries()
}

func (p *plotter) hasRange() bool { return p.Since+p.Until != "" }

// narrow readies the decoded table, and the conditions for the rows to draw.
func (p *plotter) narrow() (err error) {
	if err := p.CreateDecoded(); err != nil {
		return err
	}
	if p.period, err = p.Period(p.Since, p.Until); err != nil {
		return err
	}
	var part string
	if p.hasRange() && !p.period.CountsRows {
		part = p.sequenceOnly + p.period.Within
	}
	p.sequenceOnly += p.period.Bounds
	if p.wanted = p.sequenceOnly; p.Force {
		return nil
	}
	possible, err := p.CheckFit(part, !p.Filtered)
	p.wanted += " AND " + possible
	return err
}

// chooseSequence narrows the rows to the sequence that was named, or for a series to the first.
func (p *plotter) chooseSequence() error {
	p.sequenceOnly = "1"
	if p.By != nil && (p.Sequence != "" || p.Wants("series")) {
		if err := p.findSequence(); err != nil {
			return err
		}
	}
	if p.hasRange() { // counting would read all the rows
		return nil
	}
	var all int
	err := p.DB.Get(&all, "SELECT count(*) FROM "+p.From())
	if p.rows = all; err == nil && p.sequenceOnly != "1" {
		err = p.DB.Get(&p.rows, "SELECT count(*) FROM "+p.From()+" WHERE "+p.sequenceOnly)
	}
	// One long series is quicker to read without its name.
	if p.rows == all && p.Wants("series") {
		p.By, p.sequenceOnly = nil, "1"
	}
	return err
}

// findSequence first looks a name up as the values that it spells, which an index can do. Only a scan finds a name
// with a NULL or a comma in one of several parts.
func (p *plotter) findSequence() error {
	searches := []string{"ORDER BY " + p.Rowid}
	if parts := strings.SplitN(p.Sequence, ",", len(p.By)); p.Sequence != "" && len(parts) == len(p.By) {
		var lookup string
		for i, by := range p.By {
			lookup += fmt.Sprintf(" AND %s IN (%s, CAST(%[2]s AS NUMERIC))", sources.Column(by), ident.Literal(parts[i]))
		}
		searches = slices.Insert(searches, 0, lookup)
	}
	for _, search := range searches {
		found := false
		err := p.DB.Each(fmt.Sprintf("SELECT %s, %s FROM %s WHERE ?1 IN ('', %[1]s) %[4]s LIMIT 1",
			p.SequenceName(), p.ByLiterals(), p.From(), search), []any{p.Sequence}, func(row []any) error {
			found = true
			p.figure.Title += fmt.Sprintf(", %s %s", strings.Join(p.By, ","), output.Plain(row[0]))
			for i, by := range p.By {
				p.sequenceOnly += fmt.Sprintf(" AND %s IS %s", sources.Column(by), output.Plain(row[1+i]))
			}
			return nil
		})
		if found || err != nil || p.Sequence == "" {
			return err
		}
	}
	return fmt.Errorf("no row of %q has %s = %q", p.Table, strings.Join(p.By, ","), p.Sequence)
}
