// Package jsonedit reads edits and frames that are written as JSON.
//
// Whether JSON in a reply is an edit, a frame or a part of the prose shows only
// as it is read. Where JSON that is no edit breaks off, the prose goes on.
package jsonedit

import (
	"errors"
	"regexp"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/jsonread"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

const (
	editForm  = `Write each edit as JSON: {"path": "dir/file", "old_text": "exact text", "new_text": "its replacement"}`
	frameForm = "Write each frame on one line, with these six keys:\n" +
		`{"path": "dir/file", "oldStart": 1, "oldLines": ["old"], "newLines": ["new"], "baseSha": "the file's SHA-1", "seq": 1}`

	jsonSpace = " \t\r\n"
)

// The formats of this package.
var (
	Edits  = &reply.Format{Name: "edits", Noun: "a JSON edit", Form: editForm}
	Frames = &reply.Format{Name: "frames", Noun: "a frame", Form: frameForm}
)

// A grammar finds the JSON of one reply.
type grammar struct {
	*reply.Scan
	decoder  jsonread.Decoder
	dialects [shapeCount]*edits.Dialect
	frames   frameState
	// emptyList is set by a line "[]", which is the answer if nothing else is.
	emptyList bool
}

// New returns the grammar for one scan.
func New(s *reply.Scan) reply.Grammar { return &grammar{Scan: s} }

// Read finds nothing, since JSON may start anywhere in a line.
func (g *grammar) Read(int) (bool, error) { return false, nil }

func (g *grammar) ReadInline(i int, leads bool) (bool, error) {
	in := g.In
	c := in.Window()[i]
	if c == '"' || c == '\'' {
		return false, g.checkStrayKey(i)
	}
	// A tool's arguments are an edit whatever they hold.
	isArguments := leads && !g.Prose.Begun && g.Only == Edits
	mustBeJSON := c == '{' && (isArguments || leads && g.expectsFrame())
	if !mustBeJSON && !g.opensJSON(i, leads) {
		return false, nil
	}
	g.Prose.Interrupt(in.Window()[:i], in.Number())
	in.Skip(i)
	g.decoder.Start(in)
	v := value{grammar: g, in: in, json: &g.decoder, first: lines.Line{Number: in.Number()}, sure: isArguments}
	before := g.Count
	err := v.read(leads)
	if g.Format == Edits {
		err = g.RetractSince(before, err)
	}
	return true, err
}

// opensJSON reports whether the bracket at offset i starts an object with a
// key, or a list of such. First on its line, it may also be empty or cut off.
func (g *grammar) opensJSON(i int, leads bool) bool {
	in := g.In
	if in.Window()[i] == '[' {
		i = in.Span(i+1, jsonSpace)
		if in.Has(i, "]") {
			return leads
		}
	}
	if in.Has(i, "{") {
		i = in.Span(i+1, jsonSpace)
		if in.Has(i, `"`) {
			return true
		}
	}
	_, more := in.At(i)
	return !more && leads
}

// checkStrayKey doubts the quote at offset i if it starts a key of an edit: that
// is what is left of one whose JSON broke early, or that has single quotes.
func (g *grammar) checkStrayKey(i int) error {
	in := g.In
	if c, _ := in.At(i + 1); c != 'o' && c != 'n' && c != 'b' {
		return nil
	}
	end := in.Span(i+1, "abcdefghijklmnopqrstuvwxyzLST_")
	key, mark := in.Window()[i+1:end], in.Window()[i:i+1]
	r := meanings[key].role
	if !r.ofEdit() && !r.ofFrame() || !in.Has(end, mark+":") {
		return nil
	}
	problem := "has the key " + lines.Quoted(key) + " outside any valid JSON object"
	if r.ofFrame() {
		return g.doubtFrame(func() error { return in.Syntax(in.Head(), problem, frameForm) })
	}
	return g.doubtEdit(func() error { return in.Syntax(in.Head(), problem, editForm) })
}

// doubtEdit records text that may be a broken JSON edit. Beside a patch in another
// format, it is more likely a sample of code.
func (g *grammar) doubtEdit(refuse func() error) error {
	return g.Doubt(reply.Scope{Format: Edits}, refuse)
}

const oldKeys = `old(_text|_string|_str|Text|String)`

var (
	// looseOldText is the old text of an edit in something that is not JSON.
	looseOldText = regexp.MustCompile(`(^|[{,])\s*[\\"'“]*` + oldKeys + `[\\"'”]*\s*:\s*\\?["'“` + "`" + `]|[(,]\s*` + oldKeys + `=["']`)
	// pythonEdit is an edit with no old text, in single quotes.
	pythonEdit = regexp.MustCompile(`'(file_)?path': *'.*'(content|file_text)':|'type': *'(create|update|delete)_file'`)
)

func hasLooseOldText(text string) bool {
	if !strings.Contains(text, "old") {
		return false
	}
	hasKey := strings.Contains(text, "old_") || strings.Contains(text, "oldText") || strings.Contains(text, "oldString")
	return hasKey && looseOldText.MatchString(text)
}

func (g *grammar) Notice(l lines.Line) error {
	switch text := l.Trimmed(); {
	case hasLooseOldText(text), strings.Contains(text, "{'") && pythonEdit.MatchString(text):
		return g.doubtEdit(func() error { return g.In.Syntax(l, "looks like an edit, but is not valid JSON", editForm) })
	case text[0] == '{' && !holdsCode(g.Prose.Fence):
		return g.doubtFrame(func() error { return g.In.Syntax(l, "is not valid JSON", frameForm) })
	}
	return nil
}

func (g *grammar) End() error {
	if g.emptyList && g.Patches == 0 && g.Allows(Edits) && !g.HasDoubts() {
		return g.Claim(Edits, lines.Line{})
	}
	return nil
}

func (g *grammar) dialect(s Shape) *edits.Dialect {
	if g.dialects[s] == nil {
		g.dialects[s] = s.Dialect()
	}
	return g.dialects[s]
}

// asFault returns the fault in the JSON that err is, or nil.
func asFault(err error) *jsonread.Fault {
	fault, _ := errors.AsType[*jsonread.Fault](err)
	return fault
}
