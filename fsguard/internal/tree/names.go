package tree

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
)

// MaxName is the longest name of a file or folder that common filesystems take.
const MaxName = 255

// CheckName says why the system cannot have a file of that name, if it cannot.
// The error completes the sentence "the path ...".
func (t *Tree) CheckName(name string) error {
	if !t.WindowsNames || name == "." {
		return nil
	}
	for part := range strings.SplitSeq(name, "/") {
		if err := checkWindowsName(part); err != nil {
			return err
		}
	}
	return nil
}

func checkWindowsName(part string) error {
	at := strings.IndexFunc(part, func(r rune) bool { return r < ' ' || strings.ContainsRune(`<>:"|?*`, r) })
	switch {
	case at >= 0:
		return fmt.Errorf("has a %q, which Windows does not allow in a name", part[at])
	case strings.HasSuffix(part, ".") || strings.HasSuffix(part, " "):
		return errors.New("has a name that ends in a dot or a space, which Windows would drop")
	case isDevice(part):
		return errors.New("has a name that Windows reserves for a device")
	case len(utf16.Encode([]rune(part))) > MaxName:
		return fmt.Errorf("has a name of over %d characters", MaxName)
	}
	return nil
}

// isDevice reports whether part is a reserved name. Whether one with an extension
// is too depends on the version of Windows, which IsLocal asks, as [os.Root] does.
func isDevice(part string) bool {
	return slices.Contains([]string{"con", "prn", "aux", "nul"}, strings.ToLower(part)) || !filepath.IsLocal(part)
}
