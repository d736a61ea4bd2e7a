//go:build !linux && !windows && !(darwin && cgo)

package ports

import (
	"errors"

	"gitlab.com/gomidi/midi/v2/drivers"
)

var system drivers.Driver = noDriver{}

func virtualInput(string) (drivers.In, error) { return nil, unavailable(errors.ErrUnsupported) }

type noDriver struct{}

func (noDriver) Ins() ([]drivers.In, error)   { return nil, errors.ErrUnsupported }
func (noDriver) Outs() ([]drivers.Out, error) { return nil, errors.ErrUnsupported }
func (noDriver) String() string               { return "none" }
func (noDriver) Close() error                 { return nil }

func explain(error) (reason, advice string) {
	return "this build has no native ports",
		"on a Mac, run xcode-select --install and build tutti again; or " + webAdvice
}
