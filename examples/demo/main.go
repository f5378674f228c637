// Command demo decodes a table of sequences, and then finds the vowels of English unaided.
package main

import (
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/jmoiron/sqlx"
	"github.com/sqlite-hmm/sqlite-hmm/ext/driver"
)

const weather = `
SELECT hmm_init();
INSERT INTO hmm_save (name, model) VALUES ('weather', '{
  "states": ["sun", "cloud", "rain"],
  "symbols": ["dry", "dryish", "damp", "soggy"],
  "start": [1, 0, 0],
  "transition": [[0.5, 0.375, 0.125], [0.25, 0.125, 0.625], [0.25, 0.375, 0.375]],
  "emission": [[0.6, 0.2, 0.15, 0.05], [0.25, 0.25, 0.25, 0.25], [0.05, 0.1, 0.35, 0.5]]}');
CREATE TABLE sequences (model_id, obs);
INSERT INTO sequences VALUES (1, '["dry","damp","soggy"]'), (1, '["dry","dry",null,"soggy"]');`

const fitLetters = `INSERT INTO hmm_save SELECT 'letters',
  hmm_fit(hmm_split(text, ''), '{"states": 2, "restarts": 30}') FROM book`

const lettersByState = `SELECT 'state ' || state || ': ' || group_concat(replace(symbol, ' ', '_'), ' ')
FROM (SELECT symbol, state, max(prob) FROM hmm_emissions WHERE model_id = 2 GROUP BY symbol) GROUP BY state`

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) error {
	text, err := opticks()
	if err != nil {
		return err
	}
	db, err := driver.Open(":memory:")
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	if _, err := db.Exec(weather+"CREATE TABLE book AS SELECT ? AS text", text); err != nil {
		return err
	}
	for _, step := range [][2]string{
		{"The weather that best explains how wet the seaweed was:", "SELECT hmm_viterbi(model_id, obs) FROM sequences"},
		{fmt.Sprintf("Two hidden states for %d letters of Newton's Opticks:", len(text)), fitLetters},
		{"Each letter, under the state that favours it. Like a vowel, h mostly follows a consonant:", lettersByState},
	} {
		if err := show(out, db, step[0], step[1]); err != nil {
			return err
		}
	}
	return nil
}

func show(out io.Writer, db *sqlx.DB, title, query string) error {
	var rows []string
	if _, err := fmt.Fprintf(out, "-- %s\n%s;\n", title, query); err != nil {
		return err
	}
	if err := db.Select(&rows, query); err != nil {
		return err
	}
	_, err := fmt.Fprintln(out, strings.Join(append(rows, ""), "\n"))
	return err
}

// opticks returns the beginning of a book that ships with Go, as lower-case letters and spaces.
func opticks() (string, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return "", err
	}
	book, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "src", "testdata", "Isaac.Newton-Opticks.txt"))
	if err != nil {
		return "", err
	}
	return regexp.MustCompile("[^a-z]+").ReplaceAllString(strings.ToLower(string(book)), " ")[:50_000], nil
}
