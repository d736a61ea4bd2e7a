package audio

import "syscall"

// ownProcessGroup keeps the console's Ctrl-C from ffmpeg, whose failure would look like that of a damaged file.
func ownProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
