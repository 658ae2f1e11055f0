package lsp

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/pathname"
)

// Roots are judged by their form and not by this system, since the editor may
// run on another.
var (
	onDrive = regexp.MustCompile(`^[A-Za-z]:[/\\]`)
	onShare = regexp.MustCompile(`^[/\\]{2}[^/\\]`)
)

func checkRoot(root string) error {
	if !strings.HasPrefix(root, "/") && !onDrive.MatchString(root) && !onShare.MatchString(root) {
		return fmt.Errorf("lsp: the root %q is not an absolute path", root)
	}
	return nil
}

// uriOf returns the file URI of name below root.
func uriOf(root, name string) string {
	uri := url.URL{Scheme: "file"}
	switch {
	case onDrive.MatchString(root):
		root = "/" + strings.ReplaceAll(root, `\`, "/")
	case onShare.MatchString(root):
		host, share, _ := strings.Cut(strings.ReplaceAll(root[2:], `\`, "/"), "/")
		uri.Host, root = host, "/"+share
	}
	uri.Path = strings.TrimRight(root, "/") + "/" + name
	return uri.String()
}

// pathOf returns the path of a file URI, relative to one of roots. An error
// completes the sentence "the URI ...".
func pathOf(roots []string, uri string) (string, error) {
	parsed, err := url.Parse(uri)
	switch {
	case err != nil:
		return "", errors.New("is malformed")
	case parsed.Scheme != "file" || !strings.HasPrefix(parsed.Path, "/"):
		return "", errors.New("is not an absolute file URI")
	case strings.ContainsAny(uri, "?#"):
		// Dropping what follows would name another file.
		return "", errors.New("has a ? or a # that is not escaped")
	}
	name := parsed.Path
	remote := parsed.Host != "" && !strings.EqualFold(parsed.Host, "localhost")
	switch {
	case remote:
		name = "//" + parsed.Host + name
	case onDrive.MatchString(name[1:]):
		name = name[1:]
	case strings.Contains(name, `\`):
		return "", errors.New("has a backslash in a name")
	}
	// Once cleaned, a share on another machine looks like a folder on this one.
	roots = slices.DeleteFunc(slices.Clone(roots), func(root string) bool {
		return onShare.MatchString(root) != onShare.MatchString(name)
	})
	if len(roots) == 0 {
		return "", errors.New("is not under the project root")
	}
	return pathname.Clean(name, roots...)
}
