package patch_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

func TestReadTakesNothingOfAFilePastTheLimit(t *testing.T) {
	f, err := fstest.MapFS{"reply": {Data: []byte("\n" + block)}}.Open("reply")
	if err != nil {
		t.Fatal(err)
	}
	o := &patch.Options{MaxBytes: int64(len(block))}
	if _, err := patch.Read(f, o); !errors.Is(err, edits.TooLarge) {
		t.Fatalf("one byte too many gives %v", err)
	}
	// Only what is left of the file counts.
	if _, err := f.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	if list, err := patch.Read(f, o); err != nil || len(list) != 1 {
		t.Errorf("the rest gives %d edits, %v", len(list), err)
	}
}

func TestReadJoinsItsPieces(t *testing.T) {
	text := strings.Repeat(strings.Repeat("prose ", 1000)+"\n"+block, 500)
	for _, limit := range []int64{int64(len(text)), -1} {
		list, err := patch.Read(iotest.HalfReader(strings.NewReader(text)), &patch.Options{MaxBytes: limit})
		if err != nil || len(list) != 500 {
			t.Errorf("limit %d: %d edits, %v", limit, len(list), err)
		}
	}
}

func TestReadTellsAFailureFromTheEnd(t *testing.T) {
	list, err := patch.Read(io.MultiReader(strings.NewReader(block), iotest.ErrReader(io.ErrUnexpectedEOF)), nil)
	if list != nil || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %d edits, %v", len(list), err)
	}
}
