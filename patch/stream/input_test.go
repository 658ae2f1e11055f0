package stream_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch"
	"github.com/patchkit/patchkit/patch/stream"
)

// inBubble runs test in both modes where it fails if it leaves a goroutine behind,
// and where synctest.Wait returns once the stream can go no further.
func inBubble(t *testing.T, test func(*testing.T, setting)) {
	t.Helper()
	eachSetting(t, func(t *testing.T, s setting) {
		synctest.Test(t, func(t *testing.T) { test(t, s) })
	})
}

func (r *rig) readInBackground(from io.Reader) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := r.ReadFrom(from)
		done <- err
	}()
	return done
}

func TestEventComesBeforeTheNextByte(t *testing.T) {
	inBubble(t, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five}, fsguard.Options{})
		from, to := io.Pipe()
		done := r.readInBackground(from)
		for i, step := range []struct{ frame, file string }{{grow, grown}, {astray, grown}, {"{oops\n", grown}, {four, both}} {
			for _, c := range []byte(step.frame) {
				same(t, "events before the last byte", len(r.events), i)
				_, err := to.Write([]byte{c})
				must(t, err)
				synctest.Wait()
			}
			same(t, "events after it", len(r.events), i+1)
			if s.staged {
				step.file = five
			}
			r.wantFiles(files{"f": step.file})
		}
		must(t, to.Close())
		must(t, <-done)
		r.wantVerdicts("ok mismatch syntax ok")
	})
}

func TestCancelWhileReadBlocks(t *testing.T) {
	bored := errors.New("the user left")
	inBubble(t, func(t *testing.T, s setting) {
		for _, closable := range []bool{true, false} {
			ctx, cancel := context.WithCancelCause(t.Context())
			r := s.tree(t, files{"f": five}, fsguard.Options{}).open(ctx, stream.Options{Staged: s.staged})
			pipe, to := io.Pipe()
			var from io.Reader = pipe
			if !closable {
				from = struct{ io.Reader }{pipe}
				defer to.Close()
			}
			done := r.readInBackground(from)
			_, err := io.WriteString(to, grow+four[:20])
			must(t, err)
			synctest.Wait()
			cancel(bored)
			err = <-done
			wantIs(t, err, context.Canceled)
			wantIs(t, err, bored)
			r.wantVerdicts("ok")
			r.wantFiles(files{"f": five})
		}
	})
}

func TestDroppedAfterCancel(t *testing.T) {
	inBubble(t, func(t *testing.T, s setting) {
		r := s.tree(t, files{"f": five}, fsguard.Options{})
		ctx, cancel := context.WithCancel(t.Context())
		var err error
		r.Stream, err = stream.New(ctx, r.root, &stream.Options{Staged: s.staged})
		must(t, err)
		r.write(grow + four[:20])
		cancel()
		synctest.Wait()
		r.wantFiles(files{"f": five})

		_, err = stream.New(ctx, r.root, &stream.Options{Staged: s.staged})
		wantIs(t, err, context.Canceled)
	})
}

func TestAbortFromAnEvent(t *testing.T) {
	inBubble(t, func(t *testing.T, s setting) {
		r := s.tree(t, files{"f": five}, fsguard.Options{})
		r.open(t.Context(), stream.Options{Staged: s.staged, OnEvent: func(stream.Event) {
			if len(r.Pending()) > 0 {
				_, err := r.Abort()
				must(t, err)
			}
		}})
		_, err := r.Write([]byte(grow + astray + four))
		wantIs(t, err, stream.ErrClosed)
		r.wantVerdicts("ok mismatch")
		r.wantFiles(files{"f": five})
	})
}

// However Abort and Finish meet, the files must be as Finish says.
func TestAbortRacesWithFinish(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		for range 20 {
			r := s.start(t, files{"f": five}, fsguard.Options{})
			r.write(grow + strings.TrimSpace(four))
			aborted := make(chan error)
			go func() {
				_, err := r.Abort()
				aborted <- err
			}()
			want := both
			if _, err := r.Finish(); err != nil {
				want = five
			}
			must(t, <-aborted)
			r.wantFiles(files{"f": want})
		}
	})
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, "And so on.\n"), nil }

func TestReadingStopsAtTheLimit(t *testing.T) {
	r := setting{}.tree(t, nil, fsguard.Options{}).open(t.Context(), stream.Options{Patch: patch.Options{MaxBytes: 1000}})
	_, err := r.ReadFrom(endless{})
	must(t, err)
	r.wantPending("too_large")
}
