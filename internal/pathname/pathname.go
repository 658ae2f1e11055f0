// Package pathname cleans the paths that models write.
package pathname

import (
	"errors"
	"path"
	"strings"
)

// maxBytes is Linux's PATH_MAX. It also bounds the work done per path.
const maxBytes = 4096

// Clean returns name as a clean, relative, slash-separated path. Either slash
// separates. An absolute name is accepted only below one of roots. The root
// itself is ".". An error completes the sentence "the path ...".
func Clean(name string, roots ...string) (string, error) {
	switch {
	case name == "":
		return "", errors.New("is empty")
	case len(name) > maxBytes:
		return "", errors.New("is longer than 4096 bytes")
	case strings.IndexByte(name, 0) >= 0:
		return "", errors.New("contains a NUL")
	}
	name = slashed(name)
	if name[0] == '/' || hasDrive(name) {
		return below(name, roots)
	}
	if name == ".." || strings.HasPrefix(name, "../") {
		return "", errors.New("leads out of the project root")
	}
	return name, nil
}

// Tidy is [Clean] for comparing names. One that has no clean form stays as it is,
// for package edits to accept or refuse.
func Tidy(name string, roots ...string) string {
	if clean, err := Clean(name, roots...); err == nil {
		return clean
	}
	return name
}

// IsClean reports whether name is a clean relative path below the root.
func IsClean(name string) bool {
	clean, err := Clean(name)
	return err == nil && clean == name && name != "."
}

func slashed(name string) string {
	return path.Clean(strings.ReplaceAll(name, `\`, "/"))
}

func hasDrive(name string) bool {
	return len(name) >= 2 && name[1] == ':' && 'a' <= name[0]|0x20 && name[0]|0x20 <= 'z'
}

func below(name string, roots []string) (string, error) {
	if len(roots) == 0 {
		return "", errors.New("is absolute")
	}
	for _, root := range roots {
		root = strings.TrimSuffix(slashed(root), "/")
		if len(name) < len(root) {
			continue
		}
		head, rest := name[:len(root)], name[len(root):]
		// Windows, the only system with drives, ignores letter case.
		if head != root && (!hasDrive(root) || !strings.EqualFold(head, root)) {
			continue
		}
		if rest == "" || rest == "/" {
			return ".", nil
		}
		if rest[0] == '/' && !hasDrive(rest[1:]) {
			return rest[1:], nil
		}
	}
	return "", errors.New("is not under the project root")
}
