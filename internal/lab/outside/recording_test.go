package outside

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/agora/agora/internal/runtime/scheduler"
)

func FuzzAMessageIsRecordedByteForByte(f *testing.F) {
	for _, message := range []string{"", `{ "id" : "<1>" }`, "{\"topic\":\"\xff\x00\"}", "two\nlines\u2028"} {
		f.Add([]byte(message))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		data, err := json.Marshal(recorded(scheduler.Step{Inputs: []*scheduler.Input{{Message: message}}}, false))
		var line step
		if err != nil || bytes.Contains(data, []byte("\n")) || json.Unmarshal(data, &line) != nil {
			t.Fatalf("the line is %q: %v", data, err)
		}
		if got := line.restored().Inputs[0].Message; !bytes.Equal(got, message) {
			t.Errorf("%q has become %q", message, got)
		}
	})
}
