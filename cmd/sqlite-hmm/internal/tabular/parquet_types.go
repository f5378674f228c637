package tabular

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

const secondsPerDay = 24 * 60 * 60

// cellReader goes by a column's logical type, which says what its numbers and bytes stand for.
// Bytes that stand for nothing become hex, unless the user says that they are text.
func cellReader(of parquet.Type, isText bool) (read func(parquet.Value) cell, typ cellType) {
	var logical format.LogicalTypeValue
	if of.LogicalType() != nil {
		logical = of.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		return readString, stringCell
	case *format.UUIDType:
		return readBytes, stringCell
	case *format.DateType:
		return readDate, timeCell
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return timeReader(logical.Unit, isoMoment+"Z"), timeCell
		}
		return timeReader(logical.Unit, isoMoment), timeCell
	case *format.TimeType:
		return timeReader(logical.Unit, isoClock), timeCell
	case *format.DecimalType:
		return decimalReader(logical.Scale), numberCell
	case *format.Float16Type:
		return readHalf, numberCell
	case *format.IntType:
		if !logical.IsSigned {
			return readUnsigned, numberCell
		}
	}
	switch of.Kind() {
	case parquet.Boolean:
		return func(v parquet.Value) cell { return cell{strconv.FormatBool(v.Boolean()), stringCell} }, stringCell
	case parquet.Int32, parquet.Int64:
		return func(v parquet.Value) cell { return integerCell(signed(v)) }, numberCell
	case parquet.Int96:
		return readInt96, timeCell
	case parquet.Float:
		return func(v parquet.Value) cell { return floatCell(float64(v.Float()), 32) }, numberCell
	case parquet.Double:
		return func(v parquet.Value) cell { return floatCell(v.Double(), 64) }, numberCell
	}
	if isText {
		return readString, stringCell
	}
	return readBytes, stringCell
}

// signed widens an integer. The library's Int64 does not extend the sign of one that has 32 bits.
func signed(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func readUnsigned(v parquet.Value) cell {
	if v.Kind() == parquet.Int32 {
		return integerCell(int64(v.Uint32()))
	}
	return cell{strconv.FormatUint(v.Uint64(), 10), numberCell}
}

func readString(v parquet.Value) cell { return cell{string(v.ByteArray()), stringCell} }

func readBytes(v parquet.Value) cell { return cell{hex.EncodeToString(v.ByteArray()), stringCell} }

func readDate(v parquet.Value) cell {
	return momentCell(time.Unix(signed(v)*secondsPerDay, 0), time.DateOnly)
}

// readInt96 reads Spark's timestamps, which are nanoseconds and a Julian day.
func readInt96(v parquet.Value) cell {
	const julian1970 = 2_440_588
	words := v.Int96()
	return momentCell(time.Unix((int64(words[2])-julian1970)*secondsPerDay, words.Int64()), isoMoment)
}

func timeReader(unit format.TimeUnit, layout string) func(parquet.Value) cell {
	perSecond := int64(time.Second / unit.Value.Duration())
	return func(v parquet.Value) cell {
		return momentCell(time.Unix(signed(v)/perSecond, signed(v)%perSecond*(1e9/perSecond)), layout)
	}
}

// readHalf reads IEEE 754's binary16: a sign, five bits of exponent and ten of fraction.
func readHalf(v parquet.Value) cell {
	bits := binary.LittleEndian.Uint16(v.ByteArray())
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)/(1<<10)
	x := math.Ldexp(1+fraction, exponent-15)
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -14)
	case exponent == 0x1f && fraction == 0:
		x = math.Inf(1)
	case exponent == 0x1f:
		x = math.NaN()
	}
	if bits>>15 == 1 {
		x = -x
	}
	return floatCell(x, 64)
}

func decimalReader(scale int32) func(parquet.Value) cell {
	const mostDigits = 1000 // the widest decimals of any database
	if scale < 0 || scale > mostDigits {
		panic("a decimal has the scale " + strconv.Itoa(int(scale)))
	}
	zeros := strings.Repeat("0", int(scale)+1)
	return func(v parquet.Value) cell {
		digits, negative := strings.CutPrefix(unscaled(v), "-")
		digits = zeros[min(len(digits), len(zeros)):] + digits
		point := len(digits) - int(scale)
		text := strings.TrimSuffix(digits[:point]+"."+strings.TrimRight(digits[point:], "0"), ".")
		if negative {
			text = "-" + text
		}
		return cell{text, numberCell}
	}
}

// unscaled returns a decimal's digits, which are an integer or bytes in two's complement.
func unscaled(v parquet.Value) string {
	if v.Kind() < parquet.ByteArray {
		return strconv.FormatInt(signed(v), 10)
	}
	bytes := v.ByteArray()
	n := new(big.Int).SetBytes(bytes)
	if len(bytes) > 0 && bytes[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
	}
	return n.String()
}
