package patch

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/patchkit/patchkit/edits"
)

const unfinishedFrame = "ends before its frame is complete"

// laterSeq finds the seq of a frame past the place where its JSON broke.
var laterSeq = regexp.MustCompile(`"seq"\s*:\s*(\d{1,9})\s*[,}]`)

// frame finishes the line of a frame that r has read from the offset start,
// with the result err. It yields the frame or its refusal.
func (p *parser) frame(r *jsonReader, start int64, err error) error {
	if err := p.claim(Frames, r.first); err != nil {
		return err
	}
	o := r.top
	p.file, p.wreck = o.path(), false
	rest := p.in.peek()
	oversized := !rest.ended && errors.Is(p.in.failure(), errTooLarge)
	var frame edits.Frame
	switch broken, _ := errors.AsType[*jsonError](err); {
	case oversized:
		err = p.refusal(edits.TooLarge, r.first, fmt.Sprintf("starts a frame that takes the input past its limit of %d bytes", p.options.MaxBytes),
			"Send the change in smaller parts.")
	case p.in.failure() != nil:
		return p.in.failure()
	case broken != nil:
		err = r.refuse(broken, Frames)
	case err != nil:
		return err
	case !r.oneLine:
		err = p.syntax(r.first, "starts a frame that takes several lines", Frames.form())
	case rest.trimmed() != "":
		err = p.syntax(rest, "has more text after its frame", Frames.form())
	default:
		frame, err = p.checkFrame(o)
	}
	p.in.skip(rest.size)
	if err == nil {
		return p.emit(frame)
	}
	refusal := asRefusal(err)
	if seq, ok := o.get(seqKey).integer(); ok {
		refusal.Seq = &seq
	} else if m := laterSeq.FindStringSubmatch(rest.text); m != nil {
		seq, _ = strconv.Atoi(m[1]) // nine digits always fit
		refusal.Seq = &seq
	}
	// The refusal comes first, since the line may never end.
	if err := p.refuseFrame(refusal); err != nil {
		return err
	}
	if oversized {
		p.in.forgive(start)
	}
	return nil
}

// refuseFrame yields the refusal of one frame, after which the scan goes on.
func (p *parser) refuseFrame(refusal *edits.Refusal) error {
	p.wreck = true
	return p.send(nil, &edits.Error{Refusals: []*edits.Refusal{refusal}})
}

func (p *parser) checkFrame(o *object) (edits.Frame, error) {
	c := call{object: o, p: p}
	c.only(pathKey, oldStartKey, oldLinesKey, newLinesKey, baseKey, seqKey)
	c.required(oldStartKey, "oldStart")
	c.required(seqKey, "seq")
	frame := edits.Frame{
		Path: c.text(pathKey, "path"), Start: c.number(oldStartKey, 1),
		Old: c.lines(oldLinesKey, "oldLines"), New: c.lines(newLinesKey, "newLines"),
		Base: c.text(baseKey, "baseSha"), Seq: c.number(seqKey, 0),
		Dialect: p.dialect(wording{format: Frames}),
	}
	return frame, c.err
}
