package schema

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

func sample() *Schema {
	return Object(
		String("text", "Some text."),
		Optional(String("word", "", "yes", "no")),
		Optional(Boolean("flag", "")),
		Optional(Array("items", "", Object(Integer("n", "")))),
	)
}

func TestForms(t *testing.T) {
	s := Object(String("b", `Say "b".`), Optional(String("a", "", "x")))
	const strict = `{"type":"object","properties":{"b":{"type":"string","description":"Say \"b\"."},` +
		`"a":{"type":["string","null"],"enum":["x",null]}},"required":["b","a"],"additionalProperties":false}`
	const plain = `{"type":"object","properties":{"b":{"type":"string","description":"Say \"b\"."},` +
		`"a":{"type":"string","enum":["x"]}},"required":["b"]}`
	if string(s.Strict()) != strict || string(s.Plain()) != plain {
		t.Errorf("got\n%s\n%s", s.Strict(), s.Plain())
	}
}

func TestDecode(t *testing.T) {
	v, err := sample().Decode([]byte(` {"items": [{"n": 3.0}, {"n": -2e1}, {"n": 1e30}], "flag": true, "word": null, "te\u0078t": "\ud83d\ude00\\ud83d"} `))
	if err != nil {
		t.Fatal(err)
	}
	var numbers []int
	for _, item := range v.List("items") {
		numbers = append(numbers, item.Int("n"))
	}
	if v.Text("text") != `😀\ud83d` || !v.Bool("flag") || v.Has("word") || !slices.Equal(numbers, []int{3, -20, MaxInteger}) {
		t.Errorf("got %+v", v)
	}
}

func TestDecodeRefuses(t *testing.T) {
	const broken = "broken character"
	for arguments, says := range map[string]string{
		`{"text": "\ud83d"}`:                  broken,
		`{"text": "\ude00"}`:                  broken,
		`{"text": "\ud83d\u0041"}`:            broken,
		`{"text": "\ud83d\ud83d"}`:            broken,
		`{"text": "\ude00\ud83d"}`:            broken,
		`{"text": "\ud83d\ude00\ude00"}`:      broken,
		"{\"text\": \"\xff\"}":                broken,
		`{"text": null, "text": "a"}`:         `"text" is given twice`,
		`{"Text": "a"}`:                       `"Text" is not one`,
		`{"text": null}`:                      `"text" is missing`,
		`{"text": 1}`:                         `"text" must be a string, not 1`,
		`{"text": "", "word": "maybe"}`:       "one of yes, no",
		`{"text": "", "flag": "true"}`:        "true or false",
		`{"text": "", "items": [{"n": 1.5}]}`: `"items[0].n" must be an integer`,
		`{"text": "", "items": [{"n":1},{}]}`: `"items[1].n" is missing`,
		`{"text": "", "items": [null]}`:       `"items[0]" must be an object`,
		`{"text": "a",}`:                      "not valid JSON",
		`{"other": 1 2}`:                      "not valid JSON",
		`{"text": "a"} x`:                     "not valid JSON",
		`["text"]`:                            "not a JSON object",
		"\n":                                  "missing",
	} {
		_, err := sample().Decode([]byte(arguments))
		if !errors.Is(err, edits.Syntax) || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want %q", arguments, err, says)
		}
	}
}

func TestEveryCutIsTruncated(t *testing.T) {
	const whole = `{"text": "é\ud83d\ude00\n", "flag": false, "word": null, "items": [{"n": 1.0}]}`
	for end := 1; end < len(whole); end++ {
		if _, err := sample().Decode([]byte(whole[:end])); !errors.Is(err, edits.Truncated) {
			t.Errorf("%s: got %v", whole[:end], err)
		}
	}
}
