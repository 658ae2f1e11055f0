package stream

import (
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
	"github.com/patchkit/patchkit/patch/internal/retract"
)

// A scanner lets text be pushed into [patch.Scan], which pulls. The scan has a
// goroutine of its own, but runs only while feed or close waits for it.
//
// It is no [iter.Pull], because a cancellation stops it from another goroutine,
// and that is fatal if the first was locked to its thread.
type scanner struct {
	wake chan struct{}
	idle chan struct{} // closed once the scan is over

	text  []byte // fed, and not yet read
	end   error  // what Read gives after that, once closed
	found []item
	over  bool
}

// An item is an edit, or why some text is none. With neither, it only withdraws.
type item struct {
	edit edits.Edit
	err  error
	// dropsRest marks an error after which the input is not read for edits.
	dropsRest bool
	// withdraws is how many of the items before this one no longer count.
	withdraws int
}

func newScanner(o *patch.Options) *scanner {
	s := &scanner{wake: make(chan struct{}), idle: make(chan struct{})}
	go func() {
		defer close(s.idle)
		s.scan(*o)
		s.over = true
	}()
	<-s.idle
	return s
}

func (s *scanner) scan(o patch.Options) {
	o.JoinLines = true // only package edits reads the lines
	standing := 0      // the items that have not been withdrawn
	invalidCall := 0   // those that the next error withdraws
	input := &retract.Reader{
		Reader: s,
		All: func() {
			s.found = append(s.found, item{withdraws: standing})
			standing = 0
		},
		Call: func(n int) { invalidCall = n },
	}
	for edit, err := range patch.Scan(input, &o) {
		dropsRest := err != nil && retract.Final(err) && s.end == nil
		s.found = append(s.found, item{edit: edit, err: err, dropsRest: dropsRest, withdraws: invalidCall})
		standing += 1 - invalidCall
		invalidCall = 0
	}
}

// Read is for the scan alone.
func (s *scanner) Read(p []byte) (int, error) {
	for len(s.text) == 0 {
		if s.end != nil {
			return 0, s.end
		}
		s.idle <- struct{}{}
		<-s.wake
	}
	n := copy(p, s.text)
	s.text = s.text[n:]
	return n, nil
}

// feed returns the items that text completes, and does not keep text.
func (s *scanner) feed(text []byte) []item {
	if !s.over {
		s.text = text
		s.wake <- struct{}{}
		<-s.idle
	}
	found := s.found
	s.text, s.found = nil, nil
	return found
}

// close ends the input with err, and so the scan. It returns the last items.
func (s *scanner) close(err error) []item {
	s.end = err
	return s.feed(nil)
}
