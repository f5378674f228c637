package main

import (
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sqlite-hmm": main}) }

func TestCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			path, err := filepath.Abs("../../ext/testdata/format2-schema3/models.db")
			env.Setenv("SCHEMA3", path)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "picture": picture,
		}})
}

// exits runs a program, which must end with the given code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...))
	if !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("ended with %v, want the code %s", exit, args[0])
	}
}

// picture checks that a file is a well-formed PNG or SVG.
func picture(ts *testscript.TestScript, _ bool, args []string) {
	content := strings.NewReader(ts.ReadFile(args[0]))
	if strings.HasSuffix(args[0], ".png") {
		_, err := png.Decode(content)
		ts.Check(err)
		return
	}
	for decoder := xml.NewDecoder(content); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			ts.Fatalf("%v", err)
		}
	}
}
