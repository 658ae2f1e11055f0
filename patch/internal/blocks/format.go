// Package blocks reads SEARCH/REPLACE blocks, as Aider, Cline and Roo write them.
package blocks

import (
	"regexp"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

const form = "Write each block like this:\ndir/file\n<<<<<<< SEARCH\nold lines\n=======\nnew lines\n>>>>>>> REPLACE"

// Format is the format of this package.
var Format = &reply.Format{Name: "blocks", Noun: "a SEARCH/REPLACE block", Form: form, Starts: "<>-+"}

// A grammar finds the blocks of one reply.
type grammar struct {
	*reply.Scan
	text     lines.Text // of the block being read
	files    []string   // of the blocks so far, without repeats in a row
	dialects [styleCount]*edits.Dialect

	// listing is a file's name above the fence that is open. If that holds no
	// patch, it may be the file's new content, and joins listings.
	listing       reply.Text
	patchesBefore int
	listings      []reply.Text
}

// New returns the grammar for one scan.
func New(s *reply.Scan) reply.Grammar { return &grammar{Scan: s} }

func (g *grammar) Read(i int) (bool, error) {
	in := g.In
	// JSON may follow on this line, and must not wait for its end.
	c, _ := in.At(i)
	if strings.IndexByte(Format.Starts, c) < 0 || !in.Has(i+1, in.Window()[i:i+1]) {
		return false, nil
	}
	l := in.Head()
	text := l.Trimmed()
	if open, ok := parseOpener(text); ok {
		return true, g.readBlock(l, open)
	}
	_, closes := parseCloser(text)
	if closes || strings.HasPrefix(text, ">>>>>") && strings.HasSuffix(text, "> UPDATED") {
		return true, in.Syntax(l, "ends a block that no SEARCH line has opened", form)
	}
	return false, nil
}

var (
	misspelt = regexp.MustCompile(`^(<{2,} *SEARCH\b|>{2,} *REPLACE\b|\S+ *<{5,} SEARCH( .* ={5,} .* >{5,} REPLACE)?$|(&lt;){5,} SEARCH$|` +
		`(?i:<{5,} *(search|old|original|before|find|)$))`)
	// otherTool starts a call, in the tags that blocks are sent in, that changes
	// a file in another way.
	otherTool = regexp.MustCompile(`^<(?:function=|(?:invoke|function|tool) name=")?` +
		`(?:write_to_file|write_file|create_file|delete_file|insert_content|search_and_replace)\b`)
)

func (g *grammar) Notice(l lines.Line) error {
	g.noteListing()
	text := l.Trimmed()
	switch c := text[0]; {
	case l.Last() && lines.IsStartOf(text, "<<<<<<< SEARCH"):
		// It is cut off, which is judged at the end.
	case c == '>' && isOpener(strings.TrimLeft(text, "> ")):
		return g.DoubtLine(Format, l, reply.InQuote)
	case (c == '<' || c == '>' || strings.Contains(text, "SEARCH")) && misspelt.MatchString(text):
		return g.DoubtLine(Format, l, "is not a marker as it must be written, alone on its line")
	case c == '<' && otherTool.MatchString(text):
		return g.DoubtLine(Format, l, "starts a change in a form that is not accepted here")
	}
	return nil
}

// maxListings bounds the listings that are remembered.
const maxListings = 100

// noteListing looks for a file's name and a fence with no patch in it, which is
// how some models send a whole file.
func (g *grammar) noteListing() {
	recent := g.Prose.Recent
	switch last := len(recent) - 1; recent[last].Kind {
	case reply.OpenFence:
		g.listing, g.patchesBefore = reply.Text{}, g.Patches
		if last > 0 && recent[last-1].Kind == reply.Words && !strings.HasSuffix(recent[last-1].Text, ":") {
			g.listing = recent[last-1]
		}
	case reply.CloseFence:
		if g.patchesBefore == g.Patches && len(g.listings) < maxListings && isFileName(pathIn(g.listing.Text).name, "") {
			g.listing.Text = g.In.Keep(g.listing.Text)
			g.listings = append(g.listings, g.listing)
		}
	}
}

func (g *grammar) End() error {
	if g.Allows(Format) && g.StopsIn("<<<<<<< SEARCH", "------- SEARCH") {
		return g.CutBeforePatch()
	}
	if g.Format != Format || g.Patches == 0 {
		return nil
	}
	if g.endsInPath() {
		return g.CutBeforePatch()
	}
	// The listing of a file that a block changes only shows its lines.
	for _, listing := range g.listings {
		name := pathname.Tidy(pathIn(listing.Text).name)
		if !slices.ContainsFunc(g.files, func(file string) bool { return strings.HasSuffix(file, name) }) {
			return g.In.Syntax(lines.Line{Text: listing.Text, Number: listing.Number}, "names a file above code that is in no block",
				"To create the file, use a block with an empty SEARCH section. If the code is only shown, leave it out.")
		}
	}
	return nil
}

// endsInPath reports whether the last prose is the path of a block. After other
// prose, a path may be an item of a summary.
func (g *grammar) endsInPath() bool {
	name := pathIn(lineAbove(g.Prose.Recent)).name
	return !strings.Contains(name, " ") && isFileName(name, "") && (g.Prose.Fence.Open() || countWords(g.Prose.Recent) == 1)
}
