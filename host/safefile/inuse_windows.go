package safefile

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

func isInUse(err error) bool { return errors.Is(err, windows.ERROR_SHARING_VIOLATION) }

// rename cannot replace a file that is open. It tries for a second, since a virus scanner soon lets go.
func rename(from, to string) error {
	for deadline := time.Now().Add(time.Second); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if err := os.Rename(from, to); !isInUse(err) && !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
			return err
		}
	}
	return ErrInUse
}
