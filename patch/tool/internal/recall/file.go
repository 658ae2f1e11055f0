package recall

import (
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/listing"
	"github.com/patchkit/patchkit/internal/text"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
	"github.com/patchkit/patchkit/patch/tool/internal/memory"
)

// A file is one that the call names, with what has been worked out about it.
// Each part is made on first use, so a call that needs no numbers pays for none.
type file struct {
	edits.File
	files *Files
	// edited says that an earlier item of the call names it too.
	edited bool
	// claimed are the ranges of lines that earlier items replace.
	claimed []claim

	document *text.Document
	pasts    map[memory.Stamp]*past
}

type claim struct {
	linemap.Range
	item int
}

func (f *file) content() memory.Content { return f.files.Content(f.File) }

func (f *file) hasText() bool { return f.Exists && f.content().HasText }

func (f *file) lines() []string { return f.content().Split() }

// quote returns the present lines r and those around them, numbered, in about size bytes.
func (f *file) quote(r linemap.Range, around, size int) string {
	total := f.content().Lines
	if total == 0 {
		return "(The file is empty.)"
	}
	if f.document == nil {
		f.document = text.New(f.content().Text, text.Codec{})
	}
	within := func(line int) int { return max(1, min(line, total)) }
	return listing.Listing{First: within(r.Start - around), Last: within(r.End - 1 + around), Focus: within(r.Start), Size: size}.Of(f.document)
}

// A past is a remembered version of a file, beside the present one.
type past struct {
	memory.Version
	file *file
	// same says that the file has not changed since.
	same bool

	split []string
	// counts says how often each line occurs, and searched how many bytes were searched.
	counts   map[string]int
	searched int
}

func (f *file) past(v memory.Version) *past {
	p := f.pasts[v.Since]
	if p == nil {
		p = &past{Version: v, file: f, same: v.Same(f.content())}
		if p.same {
			p.Content = f.content()
		}
		if f.pasts == nil {
			f.pasts = map[memory.Stamp]*past{}
		}
		f.pasts[v.Since] = p
	}
	return p
}

func (p *past) lines() []string {
	switch {
	case p.same:
		return p.file.lines()
	case p.split == nil:
		p.split = p.Split()
	}
	return p.split
}

func (p *past) lineMap() *linemap.Map { return p.file.content().From(p.Version) }

// carry returns where the lines r are now, or if r is empty, the place before them.
func (p *past) carry(r linemap.Range) (linemap.Range, bool) {
	switch {
	case p.same:
		return r, true
	case !p.HasText:
		return r, false
	case r.Len() > 0:
		return p.lineMap().Lines(r)
	}
	line, ok := p.lineMap().Gap(r.Start)
	return linemap.Range{Start: line, End: line}, ok
}

// near returns the present lines that have taken the place of r.
func (p *past) near(r linemap.Range) linemap.Range {
	if p.same || !p.HasText {
		return r
	}
	return p.lineMap().Near(r)
}
