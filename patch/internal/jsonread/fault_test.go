package jsonread

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Explain goes by the library's wording, so each phrase has a case.
func TestExplain(t *testing.T) {
	for text, want := range map[string]string{
		"\"a\nb\"": "line break", "\"a\rb\"": "line break", "\"a\tb\"": "raw tab", `"\d"`: "invalid escape", "\"\xe9 a\"": "not UTF-8",
		`"\ud83d!"`: "surrogate", `"\ude00"`: "surrogate", `"\ud83d\u0041"`: "surrogate", `"\ud83d\ud83d"`: "surrogate",
		`{"a" 1}`: `":" should`, `{"a": 1 "b"`: `"," or "}"`, `[1 2]`: `"," or "]"`, `[,1]`: "comma too many", `{} x`: "more text",
		`{"a": 1, "a": 2}`: "twice", `[x]`: "a value should", `{"a": `: "cut off", ``: "cut off",
		strings.Repeat("[", 20_000): "too deeply",
	} {
		fault := Explain(json.Unmarshal([]byte(text), new(jsontext.Value)))
		if fault == nil || !strings.Contains(fault.Problem, want) || fault.Cut != (want == "cut off") {
			t.Errorf("%.20q gives %+v, want %q", text, fault, want)
		}
	}
	if fault := Explain(json.Unmarshal([]byte(`"a"`), new(int))); fault != nil {
		t.Errorf("valid JSON of another type gives %+v", fault)
	}
}

func TestWhole(t *testing.T) {
	for text, want := range map[string]bool{"3": true, "3.0": true, "0.3e1": true, "3.5": false, "3e10": false, "true": false} {
		if n, ok := Whole(text); ok != want || ok && n != 3 {
			t.Errorf("Whole(%s) = %d, %v", text, n, ok)
		}
	}
}
