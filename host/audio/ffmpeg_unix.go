//go:build unix

package audio

import "syscall"

// ownProcessGroup keeps the terminal's Ctrl-C from ffmpeg, whose failure would look like that of a damaged file.
func ownProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
