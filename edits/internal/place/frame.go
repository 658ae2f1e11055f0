package place

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/rope"
	"github.com/patchkit/patchkit/internal/text"
)

// A Frame replaces the lines Old, at line Start of the version with the hash Base.
type Frame struct {
	Base     string
	Start    int
	Old, New string
}

// Frame judges a frame in the version that it names, and carries it forward to
// the present text. The document must keep its versions.
func (m *Matcher) Frame(d *text.Document, f Frame) Outcome {
	count := strings.Count(f.Old, "\n")
	miss := func(why FrameMiss) Outcome {
		why.Start, why.Hash = f.Start, d.Versions.PresentHash()
		return missed(Miss{Cause: why})
	}
	version, ok := d.Versions.Named(f.Base)
	if !ok {
		return miss(FrameMiss{Reason: UnknownVersion, Near: f.Start, Count: count})
	}
	start, ok := version.TextStart(f.Start)
	if !ok {
		return miss(FrameMiss{Reason: NoSuchLine, Lines: version.LineCount(), Near: d.LineCount(), Count: 1})
	}
	if f.Start == 1 && strings.HasPrefix(f.Old, text.BOM) {
		if strings.HasPrefix(f.New, text.BOM) {
			f.Old, f.New = f.Old[len(text.BOM):], f.New[len(text.BOM):]
		} else {
			start = 0 // it removes the mark
		}
	}
	end, _ := version.LineStart(f.Start + count)
	at := text.Range{Start: start, End: max(start, end)}
	r := interpret(version.Part(at), reading{old: text.Pattern{Text: f.Old}, new: f.New})
	pos, intact := version.Carry(at)
	if match, ok := version.MatchAt(r.old, at.Start); r.old.Text != "" && (!ok || match != at) {
		why := otherLines(version.Document, r.old.Text, f.Start)
		why.Near, why.Count = d.Line(pos), count
		return miss(why)
	}
	if !intact {
		return miss(FrameMiss{Reason: ChangedSince, Near: d.Line(pos), Count: count})
	}
	out := Outcome{Action: text.Action{Literal: r.old.Literal}}
	if r.old.Text != r.new {
		// One splice, so that a later frame overlaps any of the lines.
		out.Splices = []rope.Splice{{From: pos, To: pos + at.End - at.Start, Text: r.result(version.Document, at), Tie: at.Start}}
	}
	out.noteRepeats(d)
	return out
}

// result returns what the occurrence at becomes.
func (r *reading) result(d *text.Document, at text.Range) string {
	result := rope.New(d.Slice(at.Start, at.End))
	for _, s := range slices.Backward(r.appendSplices(nil, d, at)) {
		s.From, s.To = s.From-at.Start, s.To-at.Start
		result.Apply(s)
	}
	return result.Slice(0, result.Len())
}

// otherLines finds how a frame's old lines differ from the version's at a line.
func otherLines(version *text.Document, sent string, line int) FrameMiss {
	start, _ := version.LineStart(line)
	end, _ := version.LineStart(line + strings.Count(sent, "\n"))
	has := version.Shown(start, end)
	n := FirstDifferentLine(sent, has)
	sentLines, hasLines := strings.SplitN(sent, "\n", n+1), strings.SplitN(has, "\n", n+1)
	why := FrameMiss{Reason: OtherLines, Lines: version.LineCount()}
	if n < len(hasLines) && n < len(sentLines) {
		why.Differs, why.Sent, why.Has = line+n-1, sentLines[n-1], hasLines[n-1]
	}
	return why
}
