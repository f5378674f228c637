package tabular

import (
	"bytes"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

// parquetOf returns a file with one column. It is named id, which would sway the reading of text.
func parquetOf(t testing.TB, node parquet.Node, values ...any) string {
	var out bytes.Buffer
	w := parquet.NewWriter(&out, parquet.NewSchema("table", parquet.Group{"id": node}))
	for _, value := range values {
		_, err := w.WriteRows([]parquet.Row{{parquet.ValueOf(value).Level(0, 0, 0)}})
		check(t, err)
	}
	check(t, w.Close())
	return out.String()
}

func TestParquetTypes(t *testing.T) {
	wide := func(n int64) (digits [16]byte) {
		new(big.Int).Mul(big.NewInt(n), big.NewInt(1e10)).FillBytes(digits[:])
		return digits
	}
	bytes, dates := parquet.Leaf(parquet.ByteArrayType), parquetOf(t, parquet.String(), "03/04/05", "NA", "")
	for name, c := range map[string]struct {
		content string
		Options
		want string
	}{
		"early date": {content: parquetOf(t, parquet.Date(), int32(-7305)), want: "[id TEXT][1950-01-01]"},
		"timestamp": {content: parquetOf(t, parquet.Timestamp(parquet.Millisecond), int64(-500)),
			want: "[1969-12-31 23:59:59.5Z]"},
		"negative decimal": {content: parquetOf(t, parquet.Decimal(2, 9, parquet.Int32Type), int32(-150), int32(5)),
			want: "[id REAL][-1.5][0.05]"},
		"whole decimal": {content: parquetOf(t, parquet.Decimal(2, 18, parquet.Int64Type), int64(1200)),
			want: "[id INTEGER][12]"},
		"wide decimal": {
			content: parquetOf(t, parquet.Decimal(10, 38, parquet.FixedLenByteArrayType(16)), wide(1<<53), wide(1<<53+1)),
			want:    "[id INTEGER][9007199254740992][9007199254740993]"},
		"unsigned": {content: parquetOf(t, parquet.Uint(64), uint64(math.MaxUint64), uint64(1)),
			want: "[id TEXT][18446744073709551615][1]"},
		"single": {content: parquetOf(t, parquet.Leaf(parquet.FloatType), float32(0.1)), want: "[id REAL][0.1]"},
		"double": {parquetOf(t, parquet.Leaf(parquet.DoubleType), math.Inf(-1), math.NaN(), -9999999.0),
			Options{Missing: []string{"-9999999"}}, "[id REAL][-Inf][<nil>][<nil>]"},
		"bytes":              {content: parquetOf(t, bytes, "ab", "\xab"), want: "[id TEXT][6162][ab]"},
		"bytes as text":      {parquetOf(t, bytes, "ab"), Options{Text: []string{"id"}}, "[id TEXT][ab]"},
		"strings":            {content: dates, want: "[id TEXT][03/04/05][NA][]"},
		"strings as dates":   {dates, Options{Dates: "dmy"}, "[id TEXT][2005-04-03][<nil>][<nil>]"},
		"strings as numbers": {parquetOf(t, parquet.String(), "007"), Options{Number: []string{"id"}}, "[id INTEGER][7]"},
	} {
		gives(t, name+".parquet", c.content, c.Options, c.want)
	}
}

func TestHalfPrecision(t *testing.T) {
	for bits, want := range map[[2]byte]string{
		{0, 0x38}: "0.5", {0, 0x3d}: "1.25", {0, 0xc0}: "-2", {0, 0x02}: "0.000030517578125",
		{0, 0xfc}: "-Inf", {1, 0x7c}: "",
	} {
		if got := readHalf(parquet.ValueOf(bits)).text; got != want {
			t.Errorf("%x gives %q; want %q", bits, got, want)
		}
	}
}

func TestAPageCannotClaimGigabytes(t *testing.T) {
	long := strings.Repeat("a", 1<<20)
	content := parquetOf(t, parquet.Compressed(parquet.Leaf(parquet.ByteArrayType), &parquet.Snappy), long)
	if got, err := readNamed(t, "a.parquet", content, Options{Text: []string{"id"}}); !strings.Contains(got, long) {
		t.Errorf("a page that shrinks as far as any can gives %.50s, %v", got, err)
	}
	_, err := checkedSnappy{&parquet.Snappy}.Decode(nil, []byte("\xfe\xff\xff\xff\x07a"))
	if err == nil || !strings.Contains(err.Error(), "claims to hold 2147483646") {
		t.Errorf("got %v", err)
	}
}

func parquetLists(t testing.TB) string {
	type row struct {
		Obs [][]float64 `parquet:"obs,list" parquet-element:",list"`
	}
	var out bytes.Buffer
	check(t, parquet.Write(&out, []row{{[][]float64{{1, 2.5}, {}, {math.NaN(), math.Inf(1)}}}, {[][]float64{}}}))
	return out.String()
}

func TestParquetLists(t *testing.T) {
	gives(t, "a.parquet", parquetLists(t), Options{}, "[obs TEXT][[[1,2.5],[],[null,9e999]]][[]]")
}

func FuzzParquet(f *testing.F) {
	fuzzFormat(f, "a.parquet", parquetLists(f), parquetOf(f, parquet.Decimal(2, 9, parquet.Int32Type), int32(-150)))
}
