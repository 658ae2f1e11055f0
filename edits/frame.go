package edits

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/rope"
)

// A frameID stands for a whole frame, so that its text need not be kept.
type frameID struct {
	path, base string
	seq, start int
	old, new   uint64
}

func (j *job) frame(e Frame) error {
	if slices.ContainsFunc(slices.Concat(e.Old, e.New), func(line string) bool { return strings.Contains(line, "\n") }) {
		return j.refuse(Syntax, "one of its lines has a newline in it. Send each line as a string of its own, without the newline.")
	}
	before, after, base := joinLines(e.Old), joinLines(e.New), strings.ToLower(e.Base)
	if j.landed == nil {
		j.landed, j.seed = make(map[frameID]bool), maphash.MakeSeed()
	}
	id := frameID{j.name, base, e.Seq, e.Start, maphash.String(j.seed, before), maphash.String(j.seed, after)}
	if j.landed[id] {
		j.repeat = true
		return nil
	}
	file, err := j.follow()
	if err != nil {
		return err
	}
	if file.now == nil {
		err = j.frameOnNothing(file, e, base, after)
	} else {
		err = j.frameOnFile(file, e, base, reading{pattern: pattern{text: before}, new: after})
	}
	if err == nil {
		j.landed[id], file.frames = true, append(file.frames, id)
	}
	return err
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func (j *job) frameOnNothing(file *entry, e Frame, base, text string) error {
	var r *Refusal
	switch {
	case base != digest("", false) && base != digest("", true):
		r = j.missing()
		r.Message += " A frame creates a file if it names the hash of empty content, " + digest("", false) + "."
	case e.Start != 1 || len(e.Old) > 0:
		r = j.refuse(Mismatch, "the file does not exist yet, so a frame for it starts at line 1 and has no old lines.")
	default:
		if err := j.mustHaveRoom(file, nil); err != nil {
			return err
		}
		// Made as an empty file and then filled, so that it has that version too.
		j.set(file, &content{mode: 0o644, doc: j.newDocument("", codec{encoding: j.encoding(file.before.Path)})})
		err := j.perform(file, action{splices: []rope.Splice{{Text: text}}, literal: strings.Contains(text, "\r")})
		if err != nil {
			j.set(file, nil)
		}
		return err
	}
	r.Hash = digest("", false)
	return r
}

func (j *job) frameOnFile(file *entry, e Frame, base string, rd reading) error {
	d, err := j.document(file)
	if err != nil {
		return err
	}
	version, ok := d.versionOf(base)
	if !ok {
		return j.refuseFrame(d, Stale, e.Start, len(e.Old), "its hash is not that of any version of the file that is known here; the file may have changed.")
	}
	// The frame is judged in the version that it names, then carried forward.
	named, carry := d, func(at extent) (int, bool) { return at.start, true }
	if version < len(d.history.versions)-1 {
		v := d.viewOf(version, base)
		named = &document{Rope: rope.New(v.Base()), codec: d.codec, endings: d.endings}
		named.ShareLines(v.Rope)
		carry = func(at extent) (int, bool) { return v.Intact(at.start, at.end) }
	} else {
		d.history.view = nil
	}
	start, ok := named.lineStart(e.Start)
	if !ok {
		return j.refuseFrame(d, Mismatch, d.lineCount(), 1, fmt.Sprintf("it starts at line %d, but lines count from 1 and that version has %d.", e.Start, named.lineCount()))
	}
	if e.Start == 1 && strings.HasPrefix(rd.text, bom) && !strings.HasPrefix(rd.new, bom) {
		start = 0
	} else if e.Start == 1 && strings.HasPrefix(rd.text, bom) {
		rd.text, rd.new = rd.text[len(bom):], rd.new[len(bom):]
	}
	end, _ := named.LineStart(e.Start + len(e.Old))
	at := extent{start, max(start, end)}
	rd = named.readAt(rd, at)
	pos, intact := carry(at)
	if m, ok := named.matchAt(rd.pattern, at.start); rd.text != "" && (!ok || m != at) {
		return j.refuseFrame(d, Mismatch, d.Line(pos), len(e.Old), named.mismatch(rd.text, e.Start))
	}
	if !intact {
		return j.refuseFrame(d, Overlap, d.Line(pos), len(e.Old), fmt.Sprintf("an earlier frame changed some of the same lines, from line %d of that version.", e.Start))
	}
	a := action{literal: rd.literal}
	if rd.text != rd.new {
		// One splice, so that a later frame overlaps any of the lines.
		result := rope.New(named.Slice(at.start, at.end))
		for _, s := range slices.Backward(named.rewrite(nil, &rd, at)) {
			s.From, s.To = s.From-at.start, s.To-at.start
			result.Apply(s)
		}
		a.splices = []rope.Splice{{From: pos, To: pos + at.end - at.start, Text: result.Slice(0, result.Len()), Tie: at.start}}
	}
	return j.perform(file, a)
}

// readAt is read for an edit that can match in one place only.
func (d *document) readAt(rd reading, at extent) reading {
	part := document{Rope: rope.New(d.Slice(at.start, at.end)), codec: d.codec, endings: d.endings}
	return part.read(rd)
}

// refuseFrame adds what the model needs to send a frame again: the present
// hash, and the present lines near where it aimed.
func (j *job) refuseFrame(d *document, kind Kind, line, count int, why string) *Refusal {
	hash := d.presentHash()
	shown := "The file is now empty."
	if last := d.lineCount(); last > 0 {
		line = min(max(line, 1), last)
		shown = fmt.Sprintf("The file now has %s, among them:\n%s", plural(last, "line"),
			d.listing(max(line-2, 1), min(line+count+2, last), line, 1100, func(line int) int { return line }))
	}
	r := j.refuse(kind, fmt.Sprintf("%s\n%s\nSend the frame again with the same seq, counting lines as shown, and the present hash as baseSha: %s", why, shown, hash))
	r.Hash = hash
	return r
}
