package tool

import (
	"slices"
	"sync"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool/internal/notebook"
	"github.com/patchkit/patchkit/patch/tool/internal/page"
)

// maxCellMemory is the most bytes that a session spends on the cells of notebooks
// other than the one that it used last.
const maxCellMemory = 256 << 10

// A cellMemory knows, for each notebook, the version in which the model's cell
// numbers count: the one that it last saw or made. It keeps fingerprints and not
// the file, since images can make that too large to keep.
type cellMemory struct {
	mu    sync.Mutex
	known knownNotebooks
}

// knownNotebooks is a state of the memory. It is never changed in place.
type knownNotebooks struct {
	// versions has the most recently used last.
	versions []*cellVersion
	// dropped is set once a version was dropped to stay within the bound.
	dropped bool
}

// A cellVersion is the cells of one version of a notebook.
type cellVersion struct {
	path   string
	prints []notebook.Fingerprint
	doubts []cellDoubt
}

// A cellDoubt is what the model has missed of another's change to a cell. A
// greater one includes the lesser.
type cellDoubt uint8

const (
	noDoubt cellDoubt = iota
	// sourceUnseen is a cell whose number the model knows, but not its present source.
	sourceUnseen
	// numberUnseen is a cell whose number may mean another cell to the model.
	numberUnseen
)

func (v *cellVersion) size() int {
	const fixed, perCell = 100, 17
	return fixed + len(v.path) + perCell*len(v.prints)
}

// next returns the version that follows v. A cell that is new or changed in it gets
// the doubt changed, and one that only has another number gets at least moved.
func (v *cellVersion) next(prints []notebook.Fingerprint, changed, moved cellDoubt) *cellVersion {
	doubts := slices.Repeat([]cellDoubt{changed}, len(prints))
	for i, j := range notebook.Match(v.prints, prints) {
		switch j {
		case notebook.Lost:
		case i:
			doubts[j] = v.doubts[i]
		default:
			doubts[j] = max(v.doubts[i], moved)
		}
	}
	return &cellVersion{v.path, prints, doubts}
}

// lastSeen returns the version of a notebook in which the model's numbers count. If
// the model has never seen it, that is the present one.
func (k knownNotebooks) lastSeen(path string, present []notebook.Fingerprint) *cellVersion {
	for _, v := range k.versions {
		if v.path == path {
			return v
		}
	}
	doubt := noDoubt
	if k.dropped {
		doubt = numberUnseen
	}
	return &cellVersion{path, present, slices.Repeat([]cellDoubt{doubt}, len(present))}
}

func (m *cellMemory) state() knownNotebooks {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.known
}

// update brings the memory of a notebook to its present cells, of whose changes
// the model knows nothing yet, and stores what learn makes of that.
func (m *cellMemory) update(path string, present []notebook.Fingerprint, learn func(*cellVersion) *cellVersion) {
	m.mu.Lock()
	defer m.mu.Unlock()
	latest := learn(m.known.lastSeen(path, present).next(present, numberUnseen, numberUnseen))

	others := slices.DeleteFunc(slices.Clone(m.known.versions), func(v *cellVersion) bool { return v.path == path })
	size := 0
	for _, v := range others {
		size += v.size()
	}
	for size > maxCellMemory {
		size -= others[0].size()
		others, m.known.dropped = others[1:], true
	}
	m.known.versions = slices.Concat(others, []*cellVersion{latest})
}

// show returns a page of a notebook's cells, and remembers that the model saw it.
func (m *cellMemory) show(path, content string, req page.Request) (*page.Page, error) {
	n, err := parseNotebook(path, content)
	if err != nil {
		return nil, err
	}
	p, err := n.Show(path, req)
	if err != nil {
		return nil, err
	}
	m.update(path, n.Fingerprints(), func(v *cellVersion) *cellVersion {
		for _, cells := range p.Whole {
			clear(v.doubts[cells.First-1 : cells.Last])
		}
		for _, part := range p.Parts {
			v.saw(part)
		}
		return v
	})
	return p, nil
}

// saw notes that the model was shown a part of a cell. The only way that it is told
// to the end of a long source leads through the rest, so the end counts as all.
func (v *cellVersion) saw(part page.Part) {
	i := part.Line - 1
	v.doubts[i] = min(v.doubts[i], sourceUnseen)
	if part.To == part.Length {
		v.doubts[i] = noDoubt
	}
}

// hasNoDoubt reports whether the model has seen every change to a notebook's cells.
func (m *cellMemory) hasNoDoubt(path string) bool {
	return !slices.ContainsFunc(m.state().lastSeen(path, nil).doubts, func(d cellDoubt) bool { return d != noDoubt })
}

// move gives what is known of one notebook to another path.
func (m *cellMemory) move(from, to string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var versions []*cellVersion
	for _, v := range m.known.versions {
		switch v.path {
		case to:
		case from:
			versions = append(versions, &cellVersion{to, v.prints, v.doubts})
		default:
			versions = append(versions, v)
		}
	}
	m.known.versions = versions
}

// sawWhole notes that the model was shown all of a file's text.
func (m *cellMemory) sawWhole(path, content string) {
	if prints, ok := notebook.FingerprintsOf(path, content); ok {
		m.update(path, prints, func(v *cellVersion) *cellVersion {
			clear(v.doubts)
			return v
		})
	}
}

// made notes that the model changed a file from one content to another.
func (m *cellMemory) made(path, before, after string) {
	made, ok := notebook.FingerprintsOf(path, after)
	if !ok {
		return
	}
	found, _ := notebook.FingerprintsOf(path, before) // A file that was no notebook had no cells.
	m.update(path, found, func(v *cellVersion) *cellVersion { return v.next(made, noDoubt, noDoubt) })
}

func parseNotebook(path, content string) (*notebook.Notebook, error) {
	n, err := notebook.Parse(content)
	if err != nil {
		return nil, page.Refuse(edits.Syntax, path, "this is not a valid notebook: "+err.Error()+". It can be repaired as text.")
	}
	return n, nil
}
