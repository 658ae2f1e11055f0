package quote

import "testing"

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"é\tx":            "é\tx",
		"a\r\n":           "a<CR><U+000A>",
		"\x1b[2J":         "<U+001B>[2J",
		"\u202e\xe9":      "<U+202E><0xE9>",
		"a\u00a0b":        "a<U+00A0>b",
		"éééééééééé":      "éééééé…",
		"\x00\x00\x00abc": "<U+0000><U+00…",
	} {
		if got := Line(text, 16); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}
