//go:build !linux && !((darwin || windows) && cgo)

package ports

import (
	"errors"

	"gitlab.com/gomidi/midi/v2/drivers"
)

var system drivers.Driver = noDriver{}

var listenConfig drivers.ListenConfig

type noDriver struct{}

func (noDriver) Ins() ([]drivers.In, error)   { return nil, errors.ErrUnsupported }
func (noDriver) Outs() ([]drivers.Out, error) { return nil, errors.ErrUnsupported }
func (noDriver) String() string               { return "none" }
func (noDriver) Close() error                 { return nil }

func explain(error) (reason, advice string) {
	return "this build has no native ports", webAdvice + "; on macOS and Windows, a build with cgo has ports"
}
