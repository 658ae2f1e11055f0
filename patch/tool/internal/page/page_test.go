package page

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"github.com/patchkit/patchkit/edits"
)

func read(t *testing.T, content string, req Request) *Page {
	t.Helper()
	p, err := Read("f", strings.NewReader(content), nil, req)
	if err != nil {
		t.Fatal(err)
	}
	if len(p.Text) > MaxBytes {
		t.Fatalf("the page has %d bytes", len(p.Text))
	}
	return p
}

func TestPages(t *testing.T) {
	for _, c := range []struct {
		name, content string
		req           Request
		want          Page
	}{
		{"empty", "", Request{}, Page{Text: "The file is empty."}},
		{"whole", "a\n\n\tb", Request{}, Page{Text: "1|a\n2|\n3|\tb\n", Total: 3, Whole: []Range{{1, 3}}}},
		{"column 1 is the default", "a\nb\n", Request{Column: 1}, Page{Text: "1|a\n2|b\n", Total: 2, Whole: []Range{{1, 2}}}},
		{"middle", "a\nb\nc\n", Request{Offset: 2, Limit: 1}, Page{Text: "2|b\n(The file has 3 lines. For more, read with offset 3.)\n", Total: 3, Whole: []Range{{2, 2}}}},
		{"limit past the end", "a\nb\n", Request{Offset: 2, Limit: math.MaxInt}, Page{Text: "2|b\n", Total: 2, Whole: []Range{{2, 2}}}},
		{"column inside a character", "aéb\r\n", Request{Column: 3}, Page{Text: "1|éb\n(This is the end of line 1, from byte 2.)\n", Total: 1, Parts: []Part{{1, 2, 4, 4}}}},
	} {
		if diff := cmp.Diff(&c.want, read(t, c.content, c.req)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		content string
		req     Request
		kind    edits.Kind
		says    string
	}{
		{"a\nb\n", Request{Offset: 3}, edits.Syntax, "the last line is 2"},
		{"a\n", Request{Offset: math.MaxInt}, edits.Syntax, "the last line is 1"},
		{"", Request{Offset: 2}, edits.Syntax, "empty"},
		{"a\n", Request{Limit: -1}, edits.Syntax, "negative"},
		{"abc\r\n", Request{Column: 4}, edits.Syntax, "length is 3"},
		{"abc\n", Request{Column: math.MaxInt}, edits.Syntax, "length is 3"},
		{"a\n" + strings.Repeat("b\n", 1e5) + "\x00", Request{Limit: 1}, edits.Binary, "binary"},
		{"\xff\xfea\x00b", Request{}, edits.BadEncoding, "UTF-16"},
	} {
		_, err := Read("f", strings.NewReader(c.content), nil, c.req)
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%.20q %+v: got %v, want %s with %q", c.content, c.req, err, c.kind, c.says)
		}
	}
	broken := io.MultiReader(strings.NewReader("a\nb\n"), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := Read("f", broken, nil, Request{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed read gives %v", err)
	}
}

func TestAPageEndsAtEitherBound(t *testing.T) {
	p := read(t, strings.Repeat("x\n", 3000), Request{Limit: 2500})
	if p.Whole[0] != (Range{1, MaxLines}) || !strings.HasSuffix(p.Text, "offset 2001.)\n") {
		t.Errorf("short lines: %v", p.Whole)
	}
	p = read(t, strings.Repeat(strings.Repeat("x", 1000)+"\n", 100), Request{})
	if p.Whole[0] != (Range{1, 64}) || !strings.HasSuffix(p.Text, "offset 65.)\n") {
		t.Errorf("long lines: %v", p.Whole)
	}
}

func TestALongLineCanBeReadToItsEnd(t *testing.T) {
	long := strings.Repeat("a€😀", 20_000)
	content := "first\r\n" + long + "\r\nlast\r\n"
	p := read(t, content, Request{})
	if diff := cmp.Diff([]Range{{1, 1}, {3, 3}}, p.Whole); diff != "" {
		t.Fatal(diff)
	}
	var got string
	for {
		_, row, _ := strings.Cut(p.Text, "2|")
		row, _, _ = strings.Cut(row, "\n")
		if !utf8.ValidString(row) {
			t.Fatal("the line is cut inside a character")
		}
		got += row
		part := p.Parts[0]
		if part.To == part.Length {
			break
		}
		if !strings.Contains(p.Text, fmt.Sprintf("offset 2 and column %d.", part.To+1)) {
			t.Fatal("the page does not say how to go on")
		}
		p = read(t, content, Request{Offset: 2, Column: part.To + 1})
	}
	if got != long {
		t.Errorf("the parts have %d bytes, want the line's %d", len(got), len(long))
	}
}

// The pages of any file, wherever its reads are split, are the text of edits.Read.
func TestPagesAgreeWithEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "bc", "é", "語", "\n", "\r\n", "\r", "\ufeff", "\t", "\xe9", "\x00"}
	encodings := []encoding.Encoding{nil, nil, charmap.Windows1252, japanese.ShiftJIS, japanese.ISO2022JP,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM)}
	for range 5000 {
		content := ""
		for range random.IntN(10) {
			content += pieces[random.IntN(len(pieces))]
		}
		named := encodings[random.IntN(len(encodings))]
		if named != nil {
			if encoded, err := named.NewEncoder().String(content); err == nil {
				content = encoded
			}
		}
		files := fstest.MapFS{"f": {Data: []byte(content)}}
		want, refused := edits.Read(edits.FS(files), "f", &edits.Options{Encoding: func(string) encoding.Encoding { return named }})

		var got strings.Builder
		var err error
		for req := (Request{Offset: 1, Limit: 1 + random.IntN(3)}); ; req.Offset += req.Limit {
			var file io.Reader = strings.NewReader(content)
			if random.IntN(2) == 0 {
				file = iotest.OneByteReader(file)
			}
			var p *Page
			p, err = Read("f", file, named, req)
			if err != nil {
				break
			}
			for row := range strings.Lines(p.Text) {
				if _, line, ok := strings.Cut(row, "|"); ok {
					got.WriteString(line)
				}
			}
			if req.Offset+req.Limit > p.Total {
				break
			}
		}
		if want != "" && !strings.HasSuffix(want, "\n") {
			want += "\n"
		}
		if (err == nil) != (refused == nil) || got.String() != want {
			t.Fatalf("%q as %v: got %q, %v; want %q, %v", content, named, got.String(), err, want, refused)
		}
	}
}

// repeating is an endless text.
type repeating string

func (r repeating) Read(p []byte) (int, error) { return copy(p, r), nil }

func TestMemoryIsForThePage(t *testing.T) {
	for name, unit := range map[string]string{"lines": "a line of text\r\n", "one line": "x"} {
		file := io.LimitReader(repeating(strings.Repeat(unit, 2048)), 200<<20)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := Read("f", file, nil, Request{}); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
			t.Errorf("%s: a page of 200 MB allocated %d bytes", name, used)
		}
	}
}
