//go:build unix

package fsguard

import (
	"os/exec"
	"syscall"
)

// killWithChildren gives cmd a process group, all of which a cancellation kills.
func killWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
