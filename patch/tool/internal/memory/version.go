package memory

import (
	"hash/maphash"
	"maps"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/text"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
	"github.com/patchkit/patchkit/patch/tool/internal/page"
)

// Content is what a file holds at one time.
type Content struct {
	// Text is the file as a model is shown it, with a final newline. Without
	// HasText, the content is binary or was too large to keep, and only its digest
	// tells it from any other.
	Text    string
	HasText bool
	Lines   int
	digest  uint64
	// worked is shared by the copies of a present content, and is not remembered.
	worked *worked
}

// worked holds what was worked out about a content, so that one call does so once.
type worked struct {
	lines []string
	maps  map[Stamp]*linemap.Map // by the version that they lead from
}

// Split returns the lines of the text.
func (c Content) Split() []string {
	if c.worked == nil {
		return align.SplitLines(c.Text)
	}
	if c.worked.lines == nil {
		c.worked.lines = align.SplitLines(c.Text)
	}
	return c.worked.lines
}

// From returns the map that leads to c from an earlier version. Both must have text.
func (c Content) From(old Version) *linemap.Map {
	if c.worked == nil || old.Since == 0 {
		return linemap.New(old.Split(), c.Split())
	}
	if c.worked.maps[old.Since] == nil {
		c.worked.maps[old.Since] = linemap.New(old.Split(), c.Split())
	}
	return c.worked.maps[old.Since]
}

// ContentOf returns the content of a file with those bytes.
func (m *Memory) ContentOf(data string, named encoding.Encoding) Content {
	c := Content{digest: maphash.String(m.seed, data), worked: &worked{maps: map[Stamp]*linemap.Map{}}}
	if shown, err := text.Shown(data, named); err == nil {
		c.Text, c.HasText = text.Terminated(shown), true
		c.Lines = align.CountLines(c.Text)
	}
	return c
}

// Same reports whether a model could not tell c from other.
func (c Content) Same(other Content) bool {
	if c.HasText && other.HasText {
		return c.Text == other.Text
	}
	return c.digest == other.digest
}

// All returns the range of every line.
func (c Content) All() linemap.Range { return linemap.Range{Start: 1, End: c.Lines + 1} }

// A Digest takes the bytes of a file that is too large to hold.
type Digest struct{ maphash.Hash }

// NewDigest returns an empty digest.
func (m *Memory) NewDigest() *Digest {
	d := &Digest{}
	d.SetSeed(m.seed)
	return d
}

// Content returns the content written so far, which has that many lines.
func (d *Digest) Content(lines int) Content { return Content{Lines: lines, digest: d.Sum64()} }

// A Stamp is a moment in a conversation. It orders versions, and is no time.
type Stamp int64

// Never is a moment at which no version of any file is known.
const Never Stamp = -1

// A Version is content that the model was shown or made.
type Version struct {
	Content
	// Unseen are the lines whose text the model does not know.
	Unseen linemap.Set
	// Unsure are the lines whose numbers it may have wrong: those at and below a
	// change of which it was not told in full.
	Unsure linemap.Set

	// The version was the newest from Since, and up to but not including until.
	Since, until Stamp
	// read says that the model was shown lines of it, and so may count in it for long.
	read bool
	// begun has, for each long line that was shown in part, how many bytes.
	begun map[int]int
}

// size returns about how many bytes the version holds.
func (v *Version) size() int {
	const fixed, perRange, perEntry = 256, 32, 64
	return fixed + len(v.Text) + perRange*(len(v.Unseen)+len(v.Unsure)) + perEntry*len(v.begun)
}

func (v *Version) see(lines ...linemap.Range) {
	v.Unseen, v.Unsure = v.Unseen.Without(lines...), v.Unsure.Without(lines...)
}

// seeParts counts a long line as seen once its parts have covered it from the start.
func (v *Version) seeParts(parts []page.Part) {
	if len(parts) == 0 {
		return
	}
	begun := map[int]int{}
	maps.Copy(begun, v.begun)
	for _, p := range parts {
		v.Unsure = v.Unsure.Without(linemap.Line(p.Line))
		if p.From <= begun[p.Line]+1 {
			begun[p.Line] = max(begun[p.Line], p.To)
		}
		if begun[p.Line] >= p.Length {
			delete(begun, p.Line)
			v.see(linemap.Line(p.Line))
		}
	}
	v.begun = begun
}
