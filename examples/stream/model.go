package main

// This file stands in for the project and the model.

import (
	"crypto/sha1"
	"fmt"
	"iter"
	"time"

	"github.com/patchkit/patchkit/edits"
)

const (
	greet = `package greet

// Hello greets the world.
func Hello() string {
	return "Hello, world!"
}
`
	readme       = "# greet\n\nCall Hello().\n"
	readmeByHand = "# greet\n\nA friendly package.\n\nCall Hello().\n"
)

// The arguments of two tool calls. The first misremembers the file.
const (
	wrongCall = `{"edits": [{"path": "README.md", "old_text": "## Installing", "new_text": "## Installing\n\n` +
		`Add the module to your go.mod, and import it.\nIt needs no other package, and no setting up.\n"}]}`
	rightCall = `{"edits": [{"path": "README.md", "old_text": "A friendly package.", "new_text": "A friendly package.\n\n` +
		`Add the module to your go.mod, and import it.\nIt needs no other package, and no setting up."}]}`
)

// tokens yields text a few bytes at a time, as a model does.
func tokens(text string, pace time.Duration) iter.Seq[string] {
	const size = 4
	return func(yield func(string) bool) {
		for i := 0; i < len(text); i += size {
			time.Sleep(pace)
			if !yield(text[i:min(i+size, len(text))]) {
				return
			}
		}
	}
}

func hash(text string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(text))) }

func frame(seq int, path, base string, line int, from, to string) string {
	return fmt.Sprintf(`{"path": %q, "oldStart": %d, "oldLines": [%q], "newLines": [%q], "baseSha": %q, "seq": %d}`+"\n",
		path, line, from, to, base, seq)
}

func usage(seq int, base string, line int) string {
	return frame(seq, "README.md", base, line, "Call Hello().", `Call Hello("Ada").`)
}

func firstHalf() string {
	return frame(1, "greet.go", hash(greet), 3, "// Hello greets the world.", "// Hello greets someone.") +
		frame(2, "greet.go", hash(greet), 4, "func Hello() string {", "func Hello(name string) string {")
}

func secondHalf() string {
	return usage(3, hash(readme), 3) +
		frame(4, "greet.go", hash(greet), 5, "\treturn \"Hello, world!\"", "\treturn \"Hello, \" + name + \"!\"")
}

// answer does as each refusal says: the same seq, the present hash and line.
func answer(pending []*edits.Refusal) (frames string) {
	for _, r := range pending {
		frames += usage(*r.Seq, r.Hash, 5)
	}
	return frames
}
