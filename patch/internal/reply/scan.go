package reply

import (
	"errors"
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/newname"
)

// maxFaults is how many faults are gathered before a scan gives up.
const maxFaults = 20

// errStopped unwinds the scan once the caller has left its loop.
var errStopped = errors.New("the scan was stopped")

// Options say what a scan reads, and where its results go.
type Options struct {
	Formats []Row
	// Only is the one format accepted, or nil.
	Only *Format
	// Path is the file for edits that name none.
	Path     string
	MaxBytes int64
	MaxEdits int
	// JoinLines is as in patch.Options.
	JoinLines bool

	// Whole says that the caller uses nothing until the scan has ended. So edits
	// may be held back, and the scan goes on after a fault to report the others.
	Whole bool
	// Yield takes an edit or an error, and reports whether to go on.
	Yield func(edits.Edit, error) bool
	// Skipped takes the refusal of an edit that the others do not depend on.
	Skipped func(*edits.Error) bool
	// RetractAll and RetractCall are as in package retract, and may be nil.
	RetractAll  func()
	RetractCall func(n int)
}

// A Scan is the state of reading one reply, which the grammars share.
type Scan struct {
	Options
	In *lines.Reader
	// Format is the one asked for or detected. It is nil until then.
	Format *Format
	// Patches counts the patches begun, empty ones too.
	Patches int
	// Count counts the edits and faults so far.
	Count int
	Prose Prose

	grammars []Grammar
	inline   []InlineGrammar
	starts   [256]bool // the bytes that any patch starts with
	doubts   []doubt
	faults   int
	tags     tagState
}

// Run scans in.
func Run(in *lines.Reader, o Options) {
	s := &Scan{Options: o, In: in}
	s.restart()
	for {
		err := s.run()
		if err == nil || errors.Is(err, errStopped) {
			return
		}
		if !s.Yield(nil, s.public(err)) || !s.skipToLoneTag(err) {
			return
		}
		s.RetractAll()
		s.restart()
	}
}

// Within scans in, which is a JSON string of the reply, as a reply of its own in
// the given format. Its edits and faults count as those of s.
func (s *Scan) Within(in *lines.Reader, only *Format, path string) error {
	var failed error
	inner := &Scan{In: in, Options: Options{Formats: s.Formats, Only: only, Path: path, MaxEdits: s.MaxEdits, JoinLines: s.JoinLines}}
	inner.Yield = func(edit edits.Edit, _ error) bool {
		failed = s.EmitVerbatim(edit)
		return failed == nil
	}
	inner.restart()
	if err := inner.run(); failed == nil {
		return err
	}
	return failed
}

// restart forgets all that was read.
func (s *Scan) restart() {
	*s = Scan{Options: s.Options, In: s.In, Format: s.Only}
	for _, row := range s.Formats {
		if row.New == nil {
			continue
		}
		g := row.New(s)
		s.grammars = append(s.grammars, g)
		if inline, ok := g.(InlineGrammar); ok {
			s.inline = append(s.inline, inline)
		}
		for _, c := range []byte(row.Format.Starts) {
			s.starts[c] = true
		}
	}
}

func (s *Scan) run() error {
	for {
		s.In.EndPatch()
		if _, more := s.In.At(0); !more {
			return s.finish()
		}
		if err := s.step(); err != nil {
			return err
		}
	}
}

// step consumes a patch, or a line of prose.
func (s *Scan) step() error {
	if s.In.MidLine() {
		return s.readProse()
	}
	i := s.In.Span(0, " \t")
	c, _ := s.In.At(i)
	if c == '\n' && s.In.Offset() > 0 {
		s.In.Skip(i + 1)
		return nil
	}
	// Hunks with no header, which come first in the input, start in any way.
	if s.starts[c] || !s.Prose.Begun {
		for _, g := range s.grammars {
			if found, err := g.Read(i); found || err != nil {
				s.Prose.Passed()
				return err
			}
		}
	}
	return s.readProse()
}

// Allows reports whether a patch in format f could come next.
func (s *Scan) Allows(f *Format) bool { return s.Format == nil || s.Format == f }

// Claim records that a patch in format f starts at l. A reply has one format.
func (s *Scan) Claim(f *Format, l lines.Line) error {
	switch {
	case s.Allows(f):
		s.Format = f
		s.Patches++
		return s.raiseDoubts()
	case s.Only != nil:
		return s.In.Syntax(l, "starts "+f.Noun+", which is not accepted here", s.Only.Form)
	}
	return s.In.Syntax(l, fmt.Sprintf("starts %s, after %s", f.Noun, s.Format.Noun), "Write all the changes in one format.")
}

// Emit yields an edit, unless it gives a new file a name that cannot be meant.
func (s *Scan) Emit(edit edits.Edit) error {
	if err := newname.CheckAt(edit, s.In.Number()); err != nil {
		return s.Fault(err)
	}
	return s.EmitVerbatim(edit)
}

// EmitVerbatim yields an edit, unless it only seems whole because reading failed.
func (s *Scan) EmitVerbatim(edit edits.Edit) error {
	if err := s.In.Failure(); err != nil {
		return err
	}
	return s.send(func() bool { return s.Yield(edit, nil) })
}

// Fault takes the refusal of one edit of several. If it returns nil, the refusal
// was recorded, and the grammar goes on with the next edit. Otherwise the grammar
// returns the error, which ends the scan.
func (s *Scan) Fault(err error) error {
	refusal := lines.AsRefusal(err)
	endsScan := refusal == nil || refusal.Kind == edits.Truncated || refusal.Kind == edits.TooLarge || s.In.Failure() != nil
	if endsScan || !s.Whole || s.faults == maxFaults || s.mayBeDraft() {
		return err
	}
	s.faults++
	return s.Skip(refusal)
}

// RetractSince returns err. If that is a refusal, it first says that the edits
// after the first count of them fall with it.
func (s *Scan) RetractSince(count int, err error) error {
	if s.RetractCall != nil && s.Count > count && lines.AsRefusal(err) != nil {
		s.RetractCall(s.Count - count)
	}
	return err
}

// Skip yields the refusal of an edit that the others do not depend on.
func (s *Scan) Skip(refusal *edits.Refusal) error {
	return s.send(func() bool { return s.Skipped(&edits.Error{Refusals: []*edits.Refusal{refusal}}) })
}

func (s *Scan) send(yield func() bool) error {
	if err := s.CheckRoom(1); err != nil {
		return err
	}
	s.Count++
	if !yield() {
		return errStopped
	}
	return nil
}

// CheckRoom refuses the input if n more edits would pass the limit.
func (s *Scan) CheckRoom(n int) error {
	if n > s.MaxEdits-s.Count {
		return s.tooLarge(int64(s.MaxEdits), "edits")
	}
	return nil
}

func (s *Scan) tooLarge(limit int64, unit string) *edits.Refusal {
	return &edits.Refusal{
		Kind:    edits.TooLarge,
		Line:    s.In.Number(),
		Message: fmt.Sprintf("Your input has more than %d %s, which is the limit. Send the changes in smaller parts.", limit, unit),
	}
}

// public turns what ended the scan into the caller's error. A failure to read
// comes first: it is the cause of whatever then seemed to be missing.
func (s *Scan) public(err error) error {
	failure, refusal := s.In.Failure(), lines.AsRefusal(err)
	switch {
	case errors.Is(failure, lines.ErrTooLarge):
		refusal = s.tooLarge(s.MaxBytes, "bytes")
	case failure != nil:
		return fmt.Errorf("patch: reading the input: %w", failure)
	case refusal == nil:
		return err
	}
	return &edits.Error{Refusals: []*edits.Refusal{refusal}}
}

// finish judges the input once all of it has been read.
func (s *Scan) finish() error {
	if err := s.In.Failure(); err != nil {
		return err
	}
	for _, g := range s.grammars {
		if err := g.End(); err != nil {
			return err
		}
	}
	if s.Patches == 0 {
		return s.noPatch()
	}
	// A fence with a language only comes before something.
	if f, ok := ParseFence(s.Prose.Last.Text); ok && f.Info != "" {
		return s.CutBeforePatch()
	}
	return nil
}

// noPatch refuses a reply that has no patch.
func (s *Scan) noPatch() error {
	if refusal := s.likeliestDoubt(); refusal != nil {
		return refusal
	}
	noun, advice := s.Expected()
	first := s.Prose.first
	switch text := first.Trimmed(); {
	case s.tags.reasoned && text == "":
		return &edits.Refusal{Kind: edits.Syntax, Line: s.In.Number(), Message: "Your input has no edit after its reasoning.\n" + advice}
	case !s.Prose.Begun:
		return &edits.Refusal{Kind: edits.Syntax, Line: 1, Message: "Your input is empty.\n" + advice}
	case strings.Contains(text, "\x00"):
		advice = "It has NUL bytes: send UTF-8, or UTF-16 with a byte order mark."
	case strings.Contains(text, "\r"):
		advice = "Its lines end in CR alone: end them with LF or CRLF."
	}
	first.Number = max(first.Number, 1)
	return s.In.Syntax(first, "is not the start of "+noun+", and none follows", advice)
}

// Expected returns the noun and the form of the reply's format, or words for any
// format if it has none yet.
func (s *Scan) Expected() (noun, form string) {
	if s.Format != nil {
		return s.Format.Noun, s.Format.Form
	}
	return "an edit", `Send a unified diff, a "*** Begin Patch" envelope, SEARCH/REPLACE blocks or JSON edits. ` + s.Formats[0].Format.Form
}

// CutBeforePatch refuses input that ends where a patch was starting.
func (s *Scan) CutBeforePatch() error {
	noun, _ := s.Expected()
	return s.In.Truncated(s.Prose.Last, noun, "Send it whole.")
}

// StopsIn reports whether the input ends in the start of one of openers, the
// lines that start a patch.
func (s *Scan) StopsIn(openers ...string) bool {
	last := s.Prose.Last
	text := last.Trimmed()
	// A few of these signs are also a rule in Markdown, and so are more on a whole line.
	plainRule := (last.Text == "---" || last.Text == "***") && !s.Prose.Fence.Open()
	shortRule := s.Patches > 0 && plainRule
	wholeLine := last.Ended && (s.Patches == 0 || len(text) < 5 || strings.Trim(text, "-*") == "")
	if text == "" || shortRule || wholeLine {
		return false
	}
	for _, opener := range openers {
		// A marker may have more signs than usual.
		signs := opener[:1]
		moreSigns := strings.HasPrefix(text, signs) && lines.IsStartOf(strings.TrimLeft(text, signs), strings.TrimLeft(opener, signs))
		if lines.IsStartOf(text, opener) || moreSigns && strings.Contains(text, " ") {
			return true
		}
	}
	return false
}
