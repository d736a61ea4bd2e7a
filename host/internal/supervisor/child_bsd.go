//go:build unix && !linux

package supervisor

import "syscall"

// childAttributes keeps the terminal's Ctrl-C from the child.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
