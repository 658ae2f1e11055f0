package edits

import (
	"strings"
	"unicode/utf8"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/search"
)

// A sweep resolves the commonest list by far: a few plain replacements that go
// down a plain file. It builds the result as it goes, and needs no document. It
// decides nothing else: at the first edit that is any other way it stops, and
// the general matcher takes over from there.
type sweep struct {
	base  string
	out   strings.Builder // the result, up to where base[done:] takes over
	done  int
	spans []Span
	edits []Edit
}

// startsRun reports whether the next edit names another path than the last.
func (r *Resolver) startsRun() bool {
	if r.added == 0 {
		return true
	}
	last, _ := r.list[r.added-1].(Replace)
	next, _ := r.list[r.added].(Replace)
	return last.Path != next.Path
}

// sweep resolves as many of the edits at the start of list as it can.
func (r *Resolver) sweep(list []Edit) (resolved int) {
	first, _ := list[0].(Replace)
	growth, run := 0, 0
	for ; run < len(list) && run <= indexAfter; run++ {
		e, ok := list[run].(Replace)
		if !ok || e.Path != first.Path {
			break
		}
		growth += max(len(e.New)-len(e.Old), 0)
	}
	if run == 0 || run > indexAfter || r.versioned || r.opts.Encoding != nil || r.src == nil {
		return 0
	}
	j := r.start(list[0])
	if j.name, _ = j.clean(first.Path); j.name == "" {
		return 0
	}
	file, err := j.follow()
	if err != nil || file.dirty || file.now == nil || file.now.doc != nil || !file.now.mode.IsRegular() {
		return 0
	}
	text, c, refused := decode(file.now.data, nil)
	if refused != "" || c != (codec{}) || !strings.HasSuffix(text, "\n") || endingsOf(text) != allLF {
		return 0
	}
	s := &sweep{base: text, spans: make([]Span, 0, run)}
	for resolved < run && s.replace(list[resolved].(Replace), len(text)+growth) {
		resolved++
	}
	if resolved > 0 {
		s.edits, file.now.swept = list[:resolved], s
		r.touch(file)
		r.added += resolved
	}
	return resolved
}

func (s *sweep) replace(e Replace, size int) bool {
	if e.All || e.Count|e.Line != 0 || e.Old == "" || e.Old == e.New || strings.HasPrefix(e.Old, bom) || strings.HasPrefix(e.New, bom) {
		return false
	}
	start, ok := s.only(e.Old)
	if !ok || e.WholeLines && (!align.StartsLine(s.base, start) || start == s.done && !align.StartsLine(s.out.String(), s.out.Len()) ||
		e.Old != terminated(e.Old) || e.New != terminated(e.New)) {
		return false
	}
	head, tail := align.Common(e.Old, e.New)
	from, to, text := start+head, start+len(e.Old)-tail, e.New[head:len(e.New)-tail]
	if strings.IndexByte(text, '\r') >= 0 || firstNonASCII(text) != "" && !utf8.ValidString(s.base) {
		return false
	}
	if from == to && worthNoting(text) && (strings.HasPrefix(s.base[to:], text) || strings.HasSuffix(s.base[:from], text)) {
		return false
	}
	if s.out.Cap() == 0 {
		s.out.Grow(size)
	}
	s.out.WriteString(s.base[s.done:from])
	s.spans = append(s.spans, Span{from, to, s.out.Len(), s.out.Len() + len(text)})
	s.out.WriteString(text)
	s.done = to
	return true
}

// only returns where text is in the base, if the sweep has not passed that
// place and it is nowhere else in the file as it is now.
func (s *sweep) only(text string) (start int, ok bool) {
	var finder search.Finder
	finder.Init(text, len(s.base))
	out, rest, count := s.out.String(), s.base[s.done:], 0
	search.Each(&finder, rest, func(at int) bool {
		start, count = s.done+at, count+1
		return count == 1
	})
	none := func(int) bool { return false }
	if count != 1 || !search.Each(&finder, out, none) {
		return 0, false
	}
	var room [1024]byte
	seam := append(room[:0], out[max(len(out)-len(text)+1, 0):]...)
	return start, out == "" || search.Each(&finder, append(seam, rest[:len(text)-1]...), none)
}

// result returns the text. The sweep cannot go on after that.
func (s *sweep) result() string {
	s.out.WriteString(s.base[s.done:])
	s.done = len(s.base)
	return s.out.String()
}

// document makes the sweep's edits again, for the edits that follow.
func (s *sweep) document() *document {
	d := newDocument(s.base, codec{}, false)
	for _, e := range s.edits {
		rd := reading{pattern: pattern{text: e.(Replace).Old}, new: e.(Replace).New}
		m, _ := d.first(rd.pattern, d.from(0))
		d.perform(action{splices: d.rewrite(nil, &rd, m)})
	}
	return d
}
