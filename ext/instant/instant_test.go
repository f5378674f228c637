package instant

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

func TestSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"2024-02":                              "2024-02-01T00:00:00Z",
		" 2024-02-29 ":                         "2024-02-29T00:00:00Z",
		"2023-12-31":                           "2023-12-31T00:00:00Z",
		"2024-01-31T24:00":                     "2024-02-01T00:00:00Z",
		"2024-01-31  14:30:05,25 z":            "2024-01-31T14:30:05.25Z",
		"2024-01-31 14:30 -03:30":              "2024-01-31T18:00:00Z",
		"2024-01-31 14:30:00+01":               "2024-01-31T13:30:00Z",
		"2024-01-31 14:30:00 UTC":              "2024-01-31T14:30:00Z",
		"2024-01-31 14:30:00 +0100 CET m=+0.5": "2024-01-31T13:30:00Z",
		"-0001-03-01":                          "-0001-03-01T00:00:00Z",
		"1974Q1":                               "1974-01-01T00:00:00Z",
		"1974-Q4":                              "1974-10-01T00:00:00Z",
		"2020-W53":                             "2020-12-28T00:00:00Z",
		"2025W017":                             "2025-01-05T00:00:00Z",
		"9:15":                                 "1970-01-01T09:15:00Z",
		"12:05am":                              "1970-01-01T00:05:00Z",
		"2024-01-31 12:05 PM -01":              "2024-01-31T13:05:00Z",
		"2024-01-31 2:30\u202fPM":              "2024-01-31T14:30:00Z",
		"09:15":                                "1970-01-01T09:15:00Z",
	} {
		if got, ok := Parse(text); !ok || got.Time().Format(time.RFC3339Nano) != want {
			t.Errorf("%q gives %v, %v; want %s", text, got.Time(), ok, want)
		}
	}
	for _, text := range []string{
		"", "-", "now", "2024", "2024-13", "2024-00-10", "2024-01-32", "2023-02-29", "2024-1-5", "2024-01-", "01/02/2024",
		"1974Q5",
		"2021-W53", "2024-W01-8", "25:00", "12:60", "12:00:6", "2024-01-31 14:30 CET", "2024-01-31 14:30+1", "9:5",
		"2024-01-31 13:30 PM", "9:15 XM", "2024-01-31x",
	} {
		if got, ok := Parse(text); ok {
			t.Errorf("%q gives %v", text, got.Time())
		}
	}
}

func FuzzAgreesWithPackageTime(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 600 {
		f.Add(rng.Int64(), rng.Int32(), int8(rng.Int32()), "2024-W0")
	}
	f.Fuzz(func(t *testing.T, seconds int64, nanos int32, quarters int8, anything string) {
		for _, earlier := range []string{"2024-02-27 19:58:59Z", "2023-02-27", "2024-02-27 19:58+01"} {
			changed := []byte(earlier)
			changed[uint64(seconds)%uint64(len(changed))] = byte('/' + uint32(nanos)%13)
			before, _ := Parse(earlier)
			for _, text := range []string{anything, string(changed)} {
				if got, ok := Parse(text); Follows(earlier, text) && (!ok || !got.Time().After(before.Time())) {
					t.Fatalf("%q does not follow %q", text, earlier)
				}
			}
		}
		want := time.Unix(seconds%6e10, int64(nanos)).In(time.FixedZone("X", int(quarters)%56*900))
		for _, text := range []string{want.String(), want.Format(time.RFC3339Nano)} {
			if got, ok := Parse(text); !ok || !got.Time().Equal(want) {
				t.Fatalf("%q gives %v, %v", text, got.Time(), ok)
			}
		}
		year, week := want.UTC().ISOWeek()
		text := fmt.Sprintf("%04d-W%02d-%d", year, week, (want.UTC().Weekday()+6)%7+1)
		if got, ok := Parse(text); !ok || !got.Time().Equal(want.Truncate(24*time.Hour)) {
			t.Fatalf("%q gives %v, %v", text, got.Time(), ok)
		}
	})
}
