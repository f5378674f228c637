package driver

import (
	"math"
	"strconv"
	"strings"

	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/bridge"
	"github.com/sqlite-hmm/sqlite-hmm/ext/internal/sqlite"
)

// The shell and Python have SQLite's math functions, so views use them, but mattn/go-sqlite3 leaves them out
// unless it is built with a tag. These follow https://sqlite.org/lang_mathfunc.html.
var (
	ofOne = map[string]func(float64) float64{
		"acos": math.Acos, "acosh": math.Acosh, "asin": math.Asin, "asinh": math.Asinh, "atan": math.Atan,
		"atanh": math.Atanh, "cos": math.Cos, "cosh": math.Cosh, "sin": math.Sin, "sinh": math.Sinh, "tan": math.Tan,
		"tanh": math.Tanh, "exp": math.Exp, "sqrt": math.Sqrt,
		"ln": ofPositive(math.Log), "log": ofPositive(math.Log10), "log10": ofPositive(math.Log10),
		"log2":    ofPositive(math.Log2),
		"degrees": func(x float64) float64 { return x * (180 / math.Pi) },
		"radians": func(x float64) float64 { return x * (math.Pi / 180) },
	}
	// These return an integer as it is.
	roundings = map[string]func(float64) float64{
		"ceil": math.Ceil, "ceiling": math.Ceil, "floor": math.Floor, "trunc": math.Trunc,
	}
	ofTwo = map[string]func(x, y float64) float64{
		"atan2": math.Atan2, "mod": math.Mod, "pow": math.Pow, "power": math.Pow,
		"log": func(base, x float64) float64 { return ofPositive(math.Log)(x) / positiveOrNaN(math.Log(base)) },
	}
)

func positiveOrNaN(x float64) float64 {
	if x > 0 {
		return x
	}
	return math.NaN()
}

func ofPositive(f func(float64) float64) func(float64) float64 {
	return func(x float64) float64 { return f(positiveOrNaN(x)) }
}

// numeric converts text that spells a number, and makes any other text or blob NULL.
func numeric(v sqlite.Value) sqlite.Value {
	if v.IsNumber() {
		return v
	}
	if text := strings.TrimSpace(v.Text()); v.IsText() && strings.Trim(text, "0123456789+-.eE") == "" {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return sqlite.IntValue(n)
		}
		if x, err := strconv.ParseFloat(text, 64); err == nil {
			return sqlite.RealValue(x)
		}
	}
	return sqlite.NullValue
}

func mathFunction(name string, arity int, f func(x, y sqlite.Value) sqlite.Value) bridge.Function {
	return bridge.Function{Name: name, Arity: arity, Flags: bridge.Innocuous | bridge.Deterministic,
		Scalar: func(call *bridge.Call) (sqlite.Value, error) {
			var args [2]sqlite.Value
			for i, arg := range call.Args() {
				if args[i] = numeric(arg); args[i].Type == sqlite.Null {
					return sqlite.NullValue, nil
				}
			}
			return f(args[0], args[1]), nil // SQLite makes NaN NULL
		}}
}

func withMath(setup bridge.Setup) bridge.Setup {
	functions := []bridge.Function{
		mathFunction("pi", 0, func(_, _ sqlite.Value) sqlite.Value { return sqlite.RealValue(math.Pi) }),
	}
	for name, f := range ofOne {
		functions = append(functions,
			mathFunction(name, 1, func(x, _ sqlite.Value) sqlite.Value { return sqlite.RealValue(f(x.Float())) }))
	}
	for name, f := range ofTwo {
		functions = append(functions,
			mathFunction(name, 2, func(x, y sqlite.Value) sqlite.Value { return sqlite.RealValue(f(x.Float(), y.Float())) }))
	}
	for name, f := range roundings {
		functions = append(functions, mathFunction(name, 1, func(x, _ sqlite.Value) sqlite.Value {
			if x.Type == sqlite.Integer {
				return x
			}
			return sqlite.RealValue(f(x.Float()))
		}))
	}
	return func(conn *bridge.Conn) error {
		for _, f := range functions {
			if err := conn.CreateFunction(f); err != nil {
				return err
			}
		}
		return setup(conn)
	}
}
