//go:build !cgo

package mic

import "errors"

// Built reports whether this build can open a microphone.
const Built = false

// Open fails, since this build has no driver.
func Open() (*Mic, error) {
	return nil, errors.New("this tutti was built without a C compiler (cgo), so it cannot open a microphone")
}
