package memory

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
)

func (m *Memory) readWhole(path, data string) {
	c := m.ContentOf(data, nil)
	m.Observe(path, c, 1000)
	m.Shown(path, []linemap.Range{c.All()}, nil)
}

func TestTheBoundHoldsWhateverHappens(t *testing.T) {
	const limit = 64 << 10
	r, m := rand.New(rand.NewPCG(1, 1)), New(limit)
	for i := range 5000 {
		path, other := fmt.Sprint(r.IntN(60)), fmt.Sprint(r.IntN(60))
		data := strings.Repeat(fmt.Sprintln(i%7, "some text"), r.IntN(1<<r.IntN(14)))
		switch r.IntN(8) {
		case 0:
			m.Move(path, other)
		case 1:
			m.Forget(path)
		case 2, 3:
			m.Made(path, m.ContentOf(data, nil), nil)
		default:
			m.readWhole(path, data)
		}
		size := 0
		for _, f := range m.files {
			size += f.measure()
		}
		if size > limit || size != m.recent.size+m.digestOnly.size || len(m.files) != m.recent.Len()+m.digestOnly.Len() {
			t.Fatalf("step %d: %d files hold %d bytes, and the queues count %d", i, len(m.files), size, m.recent.size+m.digestOnly.size)
		}
	}
}

func TestAFileKeepsItsDigestBeforeItIsForgotten(t *testing.T) {
	m := New(64 << 10)
	m.readWhole("first", "a\nb\n")
	fill := func(from, to int) {
		for i := from; i < to; i++ {
			m.readWhole(fmt.Sprint(i), strings.Repeat("x", 10<<10))
		}
	}
	fill(0, 8)
	v, ok := m.Last("first")
	if !ok || v.HasText || !v.Same(m.ContentOf("a\nb\n", nil)) || v.Same(m.ContentOf("a\nc\n", nil)) || len(v.Unseen) > 0 {
		t.Errorf("got %+v, %v", v, ok)
	}
	fill(8, 60)
	if _, ok := m.Last("first"); ok {
		t.Error("the oldest file is still remembered")
	}
}

func TestAVersionThatIsGoneIsNotMistakenForAnother(t *testing.T) {
	m := New(1 << 20)
	m.readWhole("f", "read\n")
	read := m.Now()
	m.Made("f", m.ContentOf("made\n", nil), nil)
	made := m.Now()
	for i := range 2 * maxVersions {
		m.Made("f", m.ContentOf(fmt.Sprintln(i), nil), nil)
	}
	if v, _ := m.At("f", read); v.Text != "read\n" {
		t.Errorf("the version that was read is %q", v.Text)
	}
	if v, ok := m.At("f", made); ok {
		t.Errorf("a dropped version is %q", v.Text)
	}
}

func TestARemovalThatIsNotShownLeavesItsNeighboursUnseen(t *testing.T) {
	for room, unseen := range map[int]string{0: "[{1 3}]", 100: "[]"} {
		m := New(1 << 20)
		m.readWhole("f", "a\ngone\nb\nc\n")
		m.Observe("f", m.ContentOf("a\nb\nc\n", nil), room)
		if v, _ := m.Last("f"); fmt.Sprint(v.Unseen) != unseen {
			t.Errorf("with room for %d bytes, %v are unseen", room, v.Unseen)
		}
	}
}
