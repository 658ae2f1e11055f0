package text

import (
	"errors"
	"testing"

	"golang.org/x/text/encoding/charmap"
)

func TestDecodeAndEncodeAreInverse(t *testing.T) {
	for data, shown := range map[string]string{
		"a\nb":                      "a\nb",
		"\ufeffa\r\nb\r\n":          "a\nb\n",
		"a\rb\r":                    "a\nb\n",
		"\xff\xfea\x00\r\x00\n\x00": "a\n",
		"\xfe\xff\x00\xe9":          "é",
		"caf\xe9\n":                 "caf\xe9\n",
	} {
		decoded, codec, err := Decode(data, nil)
		again, _ := codec.Encode(decoded)
		if err != nil || Plain(decoded) != shown || again != data {
			t.Errorf("%q: shown as %q, encoded as %q, %v", data, Plain(decoded), again, err)
		}
	}
}

func TestWhatIsNotText(t *testing.T) {
	for data, want := range map[string]error{"a\x00": ErrBinary, "\xff\xfea": ErrEncoding, "\xff\xfe\x00\xd8a\x00": ErrEncoding} {
		if _, err := Shown(data, nil); !errors.Is(err, want) {
			t.Errorf("%q: %v, want %v", data, err, want)
		}
	}
	if got, err := Shown("caf\xe9", charmap.Windows1252); got != "café" {
		t.Errorf("a named encoding gives %q, %v", got, err)
	}
}

func TestStyleCarriesOver(t *testing.T) {
	for old, want := range map[string]string{
		"a\n": "b\n", "\ufeffa\r\n": "\ufeffb\r\n", "a\r": "b\r", "\xff\xfea\x00\r\x00\n\x00": "\xff\xfeb\x00\r\x00\n\x00", "\x00\r\n": "b\n",
	} {
		styled, codec := StyleOf(old, nil).Apply("b\n")
		if got, err := codec.Encode(styled); got != want {
			t.Errorf("after %q: %q, %v", old, got, err)
		}
	}
}
