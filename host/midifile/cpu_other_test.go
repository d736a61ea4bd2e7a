//go:build !unix

package midifile_test

import "time"

func now() time.Duration { return time.Duration(time.Now().UnixNano()) }
