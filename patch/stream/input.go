package stream

import (
	"errors"
	"fmt"
	"io"
)

// chunkSize bounds the text that is scanned before its edits are judged.
const chunkSize = 32 << 10

// Write takes the next piece of a response, and delivers the events that it
// completes before it returns. A refused edit is an event, not an error: an error
// means that the stream has ended, and is the one that Finish returns.
func (s *Stream) Write(p []byte) (n int, err error) {
	for {
		chunk := p[n:min(n+chunkSize, len(p))]
		var items []item
		err := s.do(func() error {
			if s.scanner == nil {
				s.scanner = newScanner(&s.opts.Patch)
				s.judge.startResponse()
			}
			items = s.scanner.feed(chunk)
			return nil
		})
		if err == nil {
			err = s.take(items)
		}
		if err != nil {
			return n, err
		}
		n += len(chunk)
		if n == len(p) {
			return n, nil
		}
	}
}

// EndResponse ends the response that Write has started, if any; the next Write
// starts another. If the response stops inside an edit, the stream is undone,
// and the error is an [*edits.Error] of kind [edits.Truncated].
func (s *Stream) EndResponse() error {
	var items []item
	open := false
	err := s.do(func() error {
		open = s.scanner != nil
		if open {
			items, s.scanner = s.scanner.close(io.EOF), nil
		}
		return nil
	})
	if err != nil || !open {
		return err
	}
	if err := s.take(items); err != nil {
		return err
	}
	return s.report(func() error { return s.judge.endResponse(s.ctx) })
}

// ReadFrom is Write for all that r has, and then EndResponse. If r fails, the
// stream is undone. It stops reading once the input is past its limit.
//
// If the stream ends while r is blocked in Read, ReadFrom returns without
// waiting, and closes r if that is an [io.Closer]. A Read that this does not
// interrupt holds one goroutine until it returns, and what it read is lost.
func (s *Stream) ReadFrom(r io.Reader) (n int64, err error) {
	if r == nil {
		return 0, errors.New("stream: nil reader")
	}
	// Start the response, so that an empty one is refused as such.
	if _, err := s.Write(nil); err != nil {
		return 0, err
	}
	buf := make([]byte, chunkSize)
	for !s.pastLimit() {
		size, failure := s.read(r, buf)
		n += int64(size)
		if _, err := s.Write(buf[:size]); err != nil {
			return n, err
		}
		if failure == io.EOF { //nolint:errorlint // a wrapped EOF is a reader's failure
			break
		}
		if failure != nil {
			return n, s.do(func() error { return fmt.Errorf("stream: reading the response: %w", failure) })
		}
	}
	return n, s.EndResponse()
}

// read is r.Read, but gives up when the stream ends.
func (s *Stream) read(r io.Reader, buf []byte) (int, error) {
	type result struct {
		n   int
		err error
	}
	done := make(chan result, 1)
	go func() {
		n, err := r.Read(buf)
		done <- result{n, err}
	}()
	select {
	case got := <-done:
		return got.n, got.err
	case <-s.ctx.Done():
		if c, ok := r.(io.Closer); ok {
			go c.Close() // some wait for the Read
		}
		return 0, s.ctx.Err()
	}
}

// pastLimit reports whether the scan has ended before its input, as it does at a limit.
func (s *Stream) pastLimit() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.scanner != nil && s.scanner.over
}

// take judges items one by one, so that each shows before the next is written.
func (s *Stream) take(items []item) error {
	for _, it := range items {
		if err := s.report(func() error { return s.judge.take(s.ctx, it) }); err != nil {
			return err
		}
	}
	return nil
}

// report is do, and then delivers the events of step without the lock.
func (s *Stream) report(step func() error) error {
	var events []Event
	err := s.do(func() error {
		err := step()
		events, s.judge.events = s.judge.events, nil
		return err
	})
	if s.opts.OnEvent != nil {
		for _, e := range events {
			s.opts.OnEvent(e)
		}
	}
	return err
}
