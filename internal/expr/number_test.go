package expr_test

import (
	"encoding/json"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/agora/agora/internal/expr"
)

func TestFloatIsReadAsItsShortestDecimal(t *testing.T) {
	program := mustCompile(t, "$float == $written")
	amounts := rapid.Map(rapid.Int64(), func(i int64) float64 { return float64(i) / 1000 })
	rapid.Check(t, func(t *rapid.T) {
		f := rapid.OneOf(rapid.Float64(), amounts).Draw(t, "float")
		written := json.Number(strconv.FormatFloat(f, 'g', -1, 64))
		if held, err := program.IsTrue(expr.Vars{"float": f, "written": written}); !held || err != nil {
			t.Fatalf("%s: got %v, %v", written, held, err)
		}
	})
}
