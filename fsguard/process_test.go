//go:build unix

package fsguard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/rootfs"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// roleVariable makes the test binary a child process of a test.
const roleVariable = "FSGUARD_TEST_ROLE"

func spawn(role string, args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env = append(os.Environ(), roleVariable+"="+role, "GORACE=atexit_sleep_ms=0")
	cmd.Stderr = os.Stderr
	return cmd
}

func child(role string, args []string) int {
	var err error
	switch role {
	case "add":
		var r *Root
		r, err = Open(args[0], &Options{History: &History{}})
		if err == nil {
			err = addLine(r, args[1])
		}
	case "die":
		err = commitAndDie(args[0], args[1], args[2] == "true")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func addLine(r *Root, line string) error {
	_, err := r.Apply(context.Background(), []edits.Edit{edits.Replace{Path: "f", Old: "end\n", New: line + "\nend\n"}}, nil)
	return err
}

// inParallel has n writers add a line each, and checks that every line is there.
func (p place) inParallel(n int, add func(i int, line string) error) {
	want := []string{"end"}
	var writers sync.WaitGroup
	for i := range n {
		line := strconv.Itoa(i)
		want = append(want, line)
		writers.Go(func() {
			if err := add(i, line); err != nil {
				p.Error(err)
			}
		})
	}
	writers.Wait()
	equal(p, "the lines", slices.Sorted(strings.FieldsSeq(p.read("f"))), slices.Sorted(slices.Values(want)))
}

func TestGoroutines(t *testing.T) {
	onBoth(t, files{"f": "end\n"}, func(p place) {
		roots := []*Root{p.open(Options{}), p.open(Options{}), p.open(Options{History: &History{MaxCount: 3}})}
		p.inParallel(64, func(i int, line string) error {
			r := roots[i%len(roots)]
			f, loadErr := r.Load("f")
			if !strings.HasSuffix(f.Data, "end\n") {
				p.Errorf("a reader saw %q", f.Data)
			}
			_, logErr := roots[2].Log()
			return errors.Join(loadErr, logErr, addLine(r, line))
		})
	})
}

func TestProcesses(t *testing.T) {
	p := onDisk(t, files{"f": "end\n"})
	p.inParallel(16, func(_ int, line string) error { return spawn("add", p.dir, line).Run() })
	equal(t, "the entries", len(p.log(p.open(Options{History: &History{}}))), 16)
}

func TestWaitingEndsWithTheContext(t *testing.T) {
	onBoth(t, files{}, func(p place) {
		var holder *Root
		wait := func(context.Context, string, []string) error {
			for _, r := range []*Root{holder, p.open(Options{})} {
				ctx, cancel := context.WithTimeout(p.Context(), 10*time.Millisecond)
				if err := r.WriteFile(ctx, "g", nil, 0o644); !errors.Is(err, context.DeadlineExceeded) {
					p.Errorf("got %v", err)
				}
				cancel()
			}
			return nil
		}
		holder = p.open(Options{Verify: []Step{wait}})
		p.commit(holder, create("f", "a"))
		p.wantAll(files{"f": "a"})
	})
}

// commitAndDie is killed just before the change to the disk with that number.
func commitAndDie(dir, number string, noSync bool) error {
	left, err := strconv.Atoi(number)
	if err != nil {
		return err
	}
	disk, err := rootfs.Open(dir)
	if err != nil {
		return err
	}
	spy := newSpy(disk, func(op operation) error {
		if op.changes {
			left--
			if left < 0 {
				_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
				select {}
			}
		}
		return nil
	})
	r, err := guard(tree.OnDisk(spyDisk{spy, disk}, dir), &Options{History: &History{}, NoSync: noSync})
	if err != nil {
		return err
	}
	plan, err := edits.NewPlan(mixed.changes...)
	if err == nil {
		_, err = r.Commit(context.Background(), plan)
	}
	return err
}

func TestKilledProcess(t *testing.T) {
	t.Parallel()
	for _, noSync := range []bool{false, true} {
		t.Run(fmt.Sprint("NoSync=", noSync), func(t *testing.T) { killAtEveryChange(t, noSync) })
	}
}

func killAtEveryChange(t *testing.T, noSync bool) {
	outcomes := map[bool]int{}
	for n := 0; ; n++ {
		p := onDisk(t, mixed.start)
		cmd := spawn("die", p.dir, strconv.Itoa(n), strconv.FormatBool(noSync))
		if err := cmd.Run(); err == nil {
			outcomes[p.recovered(true)]++ // with NoSync, the last change is the one that counts
			break
		} else if cmd.ProcessState == nil || cmd.ProcessState.Exited() {
			t.Fatal(err)
		}
		outcomes[p.recovered(true)]++
	}
	if outcomes[false] == 0 || outcomes[true] == 0 {
		t.Errorf("the kills did not span the commit: %v", outcomes)
	}
	t.Logf("%d kills left the old tree, and %d the new", outcomes[false], outcomes[true])
}
