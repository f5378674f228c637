package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestDemoFindsTheVowels(t *testing.T) {
	var out strings.Builder
	if err := run(&out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"path":\["sun","cloud","rain"\]`, `state \d: _ a e (h )?i (j )?o u\n`} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no %s in:\n%s", want, out.String())
		}
	}
}
