// Package record is the stored format, which docs/history.md describes. The
// journal and each entry of the history are one folder of it: a file of JSON
// lines that says what was written, and backups of what was there before.
package record

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

const (
	version = 1
	// FileName is the name of the record in its folder.
	FileName = "record.jsonl"
)

// A Header is a record's first line.
type Header struct {
	Version int `json:"version"`
	Purpose
	// Token is random. It names the temporary files of a commit, and ties its
	// journal to its entry.
	Token   string    `json:"token"`
	Session text      `json:"session,omitempty"`
	Time    time.Time `json:"time"`
	// Follows marks a journal that continues or takes back an entry of the history,
	// and so is no commit of its own.
	Follows bool `json:"follows,omitempty"`
}

// NewHeader returns the header of a record that starts now.
func NewHeader(token, session string) Header {
	return Header{Version: version, Token: token, Session: text(session), Time: time.Now().UTC()}
}

// A line is any later line: one batch.
type line struct {
	// Token, on a later batch of an entry, is that of the journal that it was written under.
	Token   string     `json:"token,omitempty"`
	Files   []fileLine `json:"files"`
	Made    []text     `json:"made,omitempty"`
	Removed []dirLine  `json:"removed,omitempty"`
}

type fileLine struct {
	Path text `json:"path"`
	From text `json:"from,omitempty"`
	// Before is nil if the file was as an earlier line left it.
	Before *State `json:"before,omitempty"`
	Backup string `json:"backup,omitempty"`
	After  State  `json:"after"`
	Delta  *delta `json:"delta,omitempty"`
}

type dirLine struct {
	Path text `json:"path"`
	Mode mode `json:"mode"`
}

// A State identifies a version of a file. The zero State says there is none.
type State struct {
	Sum  string `json:"sha256,omitempty"`
	Link bool   `json:"link,omitempty"`
	Perm mode   `json:"mode,omitempty"`
}

// StateOf returns the state of f.
func StateOf(f tree.File) State {
	if !f.Exists {
		return State{}
	}
	return state(f.Mode, sha256.Sum256(tree.Bytes(f.Data)))
}

// StateAt returns the state of the file at spot. A folder or a pipe is no file.
func StateAt(t *tree.Tree, spot tree.Spot) (State, error) {
	if !spot.IsFile() {
		return State{}, nil
	}
	sum, err := t.Sum(spot)
	return state(spot.Mode, sum), err
}

func state(m fs.FileMode, sum [sha256.Size]byte) State {
	if tree.IsLink(m) {
		return State{Sum: hex.EncodeToString(sum[:]), Link: true}
	}
	return State{Sum: hex.EncodeToString(sum[:]), Perm: mode(m)}
}

// Exists reports whether s is the state of a file.
func (s State) Exists() bool { return s.Sum != "" }

// SameContent reports whether s and o differ at most in their permissions.
func (s State) SameContent(o State) bool { return s.Sum == o.Sum && s.Link == o.Link }

// Mode returns the file's type and permissions.
func (s State) Mode() fs.FileMode {
	if s.Link {
		return fs.ModeSymlink | fs.ModePerm
	}
	return fs.FileMode(s.Perm)
}

// A mode is permissions, stored in octal as chmod takes them.
type mode fs.FileMode

// specialBits are the meanings of 0o1000, 0o2000 and 0o4000.
var specialBits = [...]mode{mode(fs.ModeSticky), mode(fs.ModeSetgid), mode(fs.ModeSetuid)}

func (m mode) MarshalText() ([]byte, error) {
	bits := uint32(m & 0o777)
	for i, special := range specialBits {
		if m&special != 0 {
			bits |= 0o1000 << i
		}
	}
	return fmt.Appendf(nil, "%04o", bits), nil
}

func (m *mode) UnmarshalText(b []byte) error {
	bits, err := strconv.ParseUint(string(b), 8, 12)
	*m = mode(bits & 0o777)
	for i, special := range specialBits {
		if bits&(0o1000<<i) != 0 {
			*m |= special
		}
	}
	return err
}

// A text is any bytes. JSON would spoil what is not UTF-8, so that is stored as
// a quoted Go string.
type text string

func (t text) MarshalText() ([]byte, error) {
	if s := string(t); !utf8.ValidString(s) || strings.HasPrefix(s, `"`) {
		return strconv.AppendQuote(nil, s), nil
	}
	return []byte(t), nil
}

func (t *text) UnmarshalText(b []byte) (err error) {
	s := string(b)
	if strings.HasPrefix(s, `"`) {
		s, err = strconv.Unquote(s)
	}
	*t = text(s)
	return err
}
