//go:build !windows

package safefile

import "os"

func isInUse(error) bool { return false }

func rename(from, to string) error { return os.Rename(from, to) }
