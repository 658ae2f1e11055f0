package lsp

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

// Resolve works out what edit does to the files of src, and writes nothing. Roots
// are the absolute paths of src, one of which each URI must be below. Commit the
// plan like any other.
//
// A folder can be renamed or deleted only if src has the method FS() fs.FS, and
// that concerns the files which it lists. The first change that cannot be made is
// refused with an [*edits.Error].
func Resolve(src edits.Source, edit *WorkspaceEdit, roots []string, o *Options) (*edits.Plan, error) {
	opts, err := o.settled()
	switch {
	case err != nil:
		return nil, err
	case src == nil:
		return nil, errors.New("lsp: the source is nil")
	case len(roots) == 0:
		return nil, errors.New("lsp: no root is given, so no URI can be placed")
	}
	for _, root := range roots {
		if err := checkRoot(root); err != nil {
			return nil, err
		}
	}
	r := resolver{files: newFiles(src), roots: roots, opts: opts}
	for i, step := range edit.steps() {
		err := r.apply(step)
		if refusal, ok := errors.AsType[*edits.Refusal](err); ok {
			numbered := *refusal
			numbered.Edit = i + 1
			return nil, &edits.Error{Refusals: []*edits.Refusal{&numbered}}
		}
		if err != nil {
			return nil, err
		}
	}
	return edits.NewPlan(r.files.changes()...)
}

// steps returns either form of e as one list.
func (e *WorkspaceEdit) steps() []DocumentChange {
	if e == nil {
		return nil
	}
	if len(e.DocumentChanges) > 0 {
		return e.DocumentChanges
	}
	var steps []DocumentChange
	for _, uri := range slices.Sorted(maps.Keys(e.Changes)) {
		steps = append(steps, DocumentChange{TextDocument: &TextDocument{URI: uri}, Edits: e.Changes[uri]})
	}
	return steps
}

func refuse(kind edits.Kind, name, why string) *edits.Refusal {
	return &edits.Refusal{Kind: kind, Path: name, Message: quote.Path(name) + ": " + why}
}

type resolver struct {
	files *files
	roots []string
	opts  Options
}

func (r resolver) apply(step DocumentChange) error {
	switch {
	case step.Kind == "" && step.TextDocument != nil:
		return r.editText(*step.TextDocument, step.Edits)
	case step.Kind == Create:
		return r.create(step.URI, step.Options)
	case step.Kind == Rename:
		return r.rename(step.OldURI, step.NewURI, step.Options)
	case step.Kind == Delete:
		return r.delete(step.URI, step.Options)
	}
	return &edits.Refusal{Kind: edits.Syntax, Message: fmt.Sprintf(
		`A document change has the kind "%s". It needs a textDocument, or the kind create, rename or delete.`, quote.Line(string(step.Kind), 80))}
}

// path returns the path that uri names.
func (r resolver) path(uri string) (string, error) {
	name, err := pathOf(r.roots, uri)
	switch {
	case err != nil:
		return "", refuse(edits.BadPath, uri, fmt.Sprintf("the URI %v. Only files inside the project can be changed.", err))
	case name == ".":
		return "", refuse(edits.NotRegular, uri, "that is the project root, not a file in it.")
	}
	return name, nil
}

// slot returns the place that uri names. A link there is not followed.
func (r resolver) slot(uri string) (*slot, error) {
	name, err := r.path(uri)
	if err != nil {
		return nil, err
	}
	return r.files.slot(name)
}

func (r resolver) editText(document TextDocument, list []TextEdit) error {
	if len(list) == 0 {
		return nil
	}
	name, err := r.path(document.URI)
	if err != nil {
		return err
	}
	s, err := r.files.follow(name)
	switch {
	case err != nil:
		return err
	case !s.now.Exists:
		return refuse(edits.Missing, name, "there is no such file to edit.")
	case !s.now.Mode.IsRegular():
		return refuse(edits.NotRegular, name, "only a regular file has text to edit.")
	}
	// Once an earlier step has changed the file, its version is the editor's to number.
	version, open := r.opts.Version(name)
	if open && document.Version != nil && *document.Version != version && s.now == s.before {
		return refuse(edits.Stale, name, fmt.Sprintf(
			"the edit is for version %d, and the file is at version %d. Ask for the edit again.", *document.Version, version))
	}
	content, err := decode(s.now.Data, r.opts.Encoding(s.before.Path), r.opts.CountMark)
	switch {
	case errors.Is(err, errBinary):
		return refuse(edits.Binary, name, err.Error()+".")
	case err != nil:
		return refuse(edits.BadEncoding, name, err.Error()+".")
	}
	text, err := applyEdits(name, content.text, list, r.opts.Columns)
	if err != nil {
		return err
	}
	data, err := content.encode(text)
	if err != nil {
		return refuse(edits.BadEncoding, name, "the new text has a character that the file's encoding lacks.")
	}
	s.now.Data, s.encoding = data, content.encoding
	return nil
}

func (r resolver) create(uri string, o FileOptions) error {
	name, err := r.path(uri)
	if err != nil {
		return err
	}
	if strings.HasSuffix(uri, "/") {
		return nil // a folder is made along with its first file
	}
	s, err := r.files.follow(name)
	switch {
	case err != nil:
		return err
	case !s.now.Exists:
		return r.files.put(s, edits.File{Exists: true, Mode: 0o644})
	case o.Overwrite && s.now.Mode.IsRegular():
		s.now.Data = ""
		return nil
	case o.IgnoreIfExists && !o.Overwrite:
		return nil
	}
	return refuse(edits.Exists, name, "it cannot be created, because it exists.")
}

func (r resolver) delete(uri string, o FileOptions) error {
	s, err := r.slot(uri)
	switch {
	case err != nil:
		return err
	case !s.now.Exists && o.IgnoreIfNotExists:
		return nil
	case !s.now.Exists:
		return refuse(edits.Missing, s.before.Path, "there is no such file to delete.")
	}
	all, err := r.files.within(s)
	if err != nil {
		return err
	}
	if len(all) > 1 && !o.Recursive {
		return refuse(edits.NotRegular, s.before.Path, "it is a folder that is not empty, and the deletion is not recursive.")
	}
	for _, each := range all {
		each.clear()
	}
	return nil
}

func (r resolver) rename(oldURI, newURI string, o FileOptions) error {
	oldName, err := r.path(oldURI)
	if err != nil {
		return err
	}
	newName, err := r.path(newURI)
	if err != nil {
		return err
	}
	from, err := r.files.slot(oldName)
	if err != nil {
		return err
	}
	if !from.now.Exists {
		return refuse(edits.Missing, oldName, "there is no such file to rename.")
	}
	if strings.HasPrefix(newName, oldName+"/") && !from.now.Mode.IsDir() {
		return r.files.moveBelowItself(from, strings.TrimPrefix(newName, oldName))
	}
	to, err := r.files.slot(newName)
	if err != nil {
		return err
	}
	if to == from && oldName != newName && strings.EqualFold(oldName, newName) {
		to = r.files.respelled(from, newName)
	}
	replacesFile := o.Overwrite && !to.now.Mode.IsDir() && !from.now.Mode.IsDir()
	switch {
	case to == from || to.now.Exists && o.IgnoreIfExists && !o.Overwrite:
		return nil
	case to.now.Exists && !replacesFile:
		return refuse(edits.Exists, oldName, "it cannot be renamed to "+quote.Path(newName)+", which exists.")
	case strings.HasPrefix(to.before.Path, from.before.Path+"/"):
		return refuse(edits.BadPath, oldName, "a folder cannot be moved into itself.")
	}
	return r.files.move(from, to)
}
