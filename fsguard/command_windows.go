package fsguard

import (
	"os/exec"
	"strconv"
)

// killWithChildren makes a cancellation kill the whole tree of cmd's processes.
func killWithChildren(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
}
