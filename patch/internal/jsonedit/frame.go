package jsonedit

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/newname"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

// Frames do not depend on each other, so the scan goes on after a refused one.

// frameState is what a scan remembers of frames.
type frameState struct {
	dialect *edits.Dialect
	text    lines.Text // of the list of lines being read
	// doubt refuses text that is a broken frame, if the reply turns out to have frames.
	doubt *edits.Refusal
	// refused is set from a malformed frame to the next, so that the rest of its
	// text is not reported again.
	refused bool
}

// expectsFrame reports whether an object that starts a line must be a frame.
func (g *grammar) expectsFrame() bool { return g.Format == Frames && !holdsCode(g.Prose.Fence) }

// holdsCode reports whether a fence is for a language that no frame is in.
func holdsCode(f reply.Fence) bool {
	return f.Info != "" && !strings.Contains(strings.ToLower(f.Info), "json") && !lines.IsAmong(f.Info, "frames text txt")
}

// doubtFrame records text that may be a broken frame.
func (g *grammar) doubtFrame(refuse func() error) error {
	if g.frames.doubt != nil || g.frames.refused {
		return nil
	}
	g.frames.doubt = lines.AsRefusal(refuse())
	return g.raiseFrameDoubt()
}

func (g *grammar) raiseFrameDoubt() error {
	refusal := g.frames.doubt
	if refusal == nil || g.Format != Frames {
		return nil
	}
	g.frames.doubt = nil
	return g.refuseFrame(refusal)
}

// refuseFrame yields the refusal of one frame.
func (g *grammar) refuseFrame(refusal *edits.Refusal) error {
	g.frames.refused = true
	return g.Skip(refusal)
}

// finishFrame reads the rest of the line of a frame, whose object was read from
// the offset start with the result err. It yields the frame or its refusal.
func (v *value) finishFrame(start int64, err error) error {
	in := v.in
	if err := v.Claim(Frames, v.first); err != nil {
		return err
	}
	if err := v.raiseFrameDoubt(); err != nil {
		return err
	}
	in.File, v.frames.refused = v.top.path(), false
	fault := asFault(err)
	if fault != nil {
		v.json.SkipTo(fault)
	}
	rest := in.Peek()
	oversized := !rest.Ended && errors.Is(in.Failure(), lines.ErrTooLarge)
	var frame edits.Frame
	switch {
	case oversized:
		err = in.Refuse(edits.TooLarge, v.first, fmt.Sprintf("starts a frame that takes the input past its limit of %d bytes", v.MaxBytes),
			"Send the change in smaller parts.")
	case in.Failure() != nil:
		return in.Failure()
	case fault != nil:
		err = v.refuse(fault, Frames)
	case err != nil:
		return err
	case !v.json.OneLine:
		err = in.Syntax(v.first, "starts a frame that takes several lines", frameForm)
	case rest.Trimmed() != "":
		err = in.Syntax(rest, "has more text after its frame", frameForm)
	default:
		frame, err = v.frameOf(v.top)
	}
	in.Skip(rest.Size)
	if err == nil {
		return v.EmitVerbatim(frame)
	}
	refusal := lines.AsRefusal(err)
	refusal.Seq = seqOf(v.top, rest.Text)
	// The refusal comes first, since the line may never end.
	if err := v.refuseFrame(refusal); err != nil {
		return err
	}
	if oversized {
		in.SkipUncounted(start)
	}
	return nil
}

// laterSeq finds the seq of a frame past the place where its JSON broke.
var laterSeq = regexp.MustCompile(`"seq"\s*:\s*(\d{1,9})\s*[,}]`)

// seqOf returns the seq of a refused frame, from its object or from the rest of its line.
func seqOf(o *object, rest string) *int {
	if seq, ok := o.get(seqKey).integer(); ok {
		return &seq
	}
	if m := laterSeq.FindStringSubmatch(rest); m != nil {
		seq, _ := strconv.Atoi(m[1]) // nine digits always fit
		return &seq
	}
	return nil
}

// frameOf returns the frame that o stands for.
func (v *value) frameOf(o *object) (edits.Frame, error) {
	if v.frames.dialect == nil {
		v.frames.dialect = &edits.Dialect{Noun: "frame", Old: "oldLines", New: "newLines", Line: "oldStart"}
	}
	c := checker{object: o, v: v}
	c.only(pathKey, oldStartKey, oldLinesKey, newLinesKey, baseKey, seqKey)
	c.required(oldStartKey, "oldStart")
	c.required(seqKey, "seq")
	frame := edits.Frame{
		Path: c.text(pathKey, "path"), Start: c.number(oldStartKey, 1),
		Old: c.lines(oldLinesKey, "oldLines"), New: c.lines(newLinesKey, "newLines"),
		Base: c.text(baseKey, "baseSha"), Seq: c.number(seqKey, 0), Dialect: v.frames.dialect,
	}
	if c.err != nil {
		return frame, c.err
	}
	return frame, newname.CheckAt(frame, o.line)
}
