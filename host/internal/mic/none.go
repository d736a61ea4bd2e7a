//go:build !cgo

package mic

import "errors"

// Open fails, since this build has no driver.
func Open() (*Mic, error) {
	return nil, errors.New("this tutti was built without a C compiler (cgo), so it cannot open a microphone")
}
