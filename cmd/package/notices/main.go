// Command notices prints the licences of everything that some of this module's binaries link.
//
//	notices [-mingw FILE] BINARY...
//
// A binary lists its own modules. Every licence in each is printed, since a scanner such as go-licenses
// takes one for each package, and so misses those of embedded fonts and of code that a module has ported.
package main

import (
	"bytes"
	"debug/buildinfo"
	_ "embed"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

const preamble = `This package contains the third-party software below, under the licences that follow.
The source of each Go module is at https://pkg.go.dev/ followed by its path and version.
SQLite is in the public domain.
`

// goLicence is kept here, since the Go of many distributions has none in its root.
//
//go:embed go.txt
var goLicence string

// remarks are what a licence asks to have said.
var remarks = map[string]string{
	"github.com/golang/freetype": "Used under the FreeType License. " +
		"This software is based in part on the work of the FreeType Team.",
}

// licencePath matches a file of licence text, or any file in a folder of those.
var licencePath = regexp.MustCompile(`(?i)(^|/)((un)?licen[cs]e|copying|notice|patents|third_party_licenses)`)

// notLinked matches what is in a module but in no binary, and the GPL that FreeType offers as another choice.
var notLinked = regexp.MustCompile(`(^|/)(testdata|cmd)/|\.go$|^licenses/gpl\.txt$`)

func main() {
	mingw := flag.String("mingw", "", "the licence `file` of MinGW-w64, whose runtime a Windows binary has")
	flag.Parse()
	log.SetFlags(0)
	var text bytes.Buffer
	err := write(&text, flag.Args(), *mingw)
	if err == nil {
		_, err = text.WriteTo(os.Stdout)
	}
	if err != nil {
		log.Fatalln("notices:", err)
	}
}

func write(to *bytes.Buffer, binaries []string, mingw string) error {
	modules, toolchain := map[string]string{}, ""
	for _, binary := range binaries {
		info, err := buildinfo.ReadFile(binary)
		if err != nil {
			return err
		}
		for _, module := range info.Deps {
			modules[module.Path] = module.Version
		}
		toolchain = info.GoVersion
	}
	to.WriteString(preamble)
	heading(to, "Go runtime and standard library "+toolchain)
	to.WriteString(goLicence)
	for _, path := range slices.Sorted(maps.Keys(modules)) {
		if err := writeModule(to, path, modules[path]); err != nil {
			return err
		}
	}
	if mingw == "" {
		return nil
	}
	heading(to, "MinGW-w64 runtime")
	text, err := os.ReadFile(mingw)
	to.Write(text)
	return err
}

func writeModule(to *bytes.Buffer, path, version string) error {
	folder, err := goCommand("list", "-m", "-f", "{{.Dir}}", path)
	if err != nil {
		return err
	}
	files, names := os.DirFS(folder), []string{}
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && licencePath.MatchString(name) && !notLinked.MatchString(name) {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return err
	} else if len(names) == 0 {
		return fmt.Errorf("%s has no licence, so it may not be shipped", path)
	}
	heading(to, path+"@"+version)
	if remark, ok := remarks[path]; ok {
		to.WriteString(remark + "\n")
	}
	return copyFiles(to, files, names...)
}

func heading(to *bytes.Buffer, title string) {
	fmt.Fprintf(to, "\n%s\n%s\n%[1]s\n", strings.Repeat("=", 80), title)
}

func copyFiles(to *bytes.Buffer, files fs.FS, names ...string) error {
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		fmt.Fprintf(to, "\n--- %s ---\n\n%s\n", name, bytes.TrimRight(text, "\r\n"))
	}
	return nil
}

func goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}
