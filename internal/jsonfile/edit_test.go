package jsonfile

import "testing"

func TestEditKeepsAllElse(t *testing.T) {
	for before, want := range map[string]string{
		"{}": "{\n  \"a\": {\n    \"b\": \"<new>\"\n  }\n}\n",
		"// head\n{\"a\": { /* why */ \"b\": 1, \"c\": 2.50, }, } // tail": "// head\n{\"a\": { /* why */ \"b\": " +
			"\"<new>\", \"c\": 2.50, }, } // tail\n",
		"\ufeff{\r\n  \"z\": 1 // one\r\n}\r\n": "{\r\n  \"z\": 1, // one\r\n  \"a\": {\r\n    " +
			"\"b\": \"<new>\"\r\n  }\r\n}\r\n",
		`{"a": [1], "z": 2}`: "{\"a\": {\n    \"b\": \"<new>\"\n  }, \"z\": 2}\n",
	} {
		got, err := Edit([]byte(before), Setting{[]string{"a", "b"}, "<new>"})
		if err != nil || string(got) != want {
			t.Errorf("%q gives %q, %v, not %q", before, got, err, want)
		}
	}
}
