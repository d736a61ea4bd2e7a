// Package ports connects tutti to live MIDI: the system's input and output
// ports, and raw bytes from a pipe.
package ports

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gitlab.com/gomidi/midi/v2/drivers"

	"github.com/tutti-midi/tutti/host/sdk/command"
)

// The reasons for having no port. Test for them with errors.Is.
var (
	ErrUnavailable = errors.New("MIDI ports are unavailable")
	ErrNone        = errors.New("no MIDI device found")
	ErrNoMatch     = errors.New("no MIDI port matches")
	ErrSeveral     = errors.New("more than one MIDI port")
)

// Port is an input or an output, as Inputs or Outputs listed it.
type Port struct {
	Number  int    `json:"number"`            // its place in the list, from 0
	Name    string `json:"name"`              // outside text: escape it for display
	Address string `json:"address,omitempty"` // ALSA's client:port

	driver drivers.Driver
	id     int // the driver's number for it
}

// Inputs lists the ports that can be listened to.
func Inputs() ([]Port, error) { return inputsOf(system) }

// Outputs lists the ports that can be sent to.
func Outputs() ([]Port, error) { return outputsOf(system) }

// virtualName is what other programs call the port that Virtual offers.
const virtualName = "tutti"

// Virtual returns an input of our own. Other programs can send to it while it is listened to.
func Virtual() (Port, error) {
	in, err := virtualInput(virtualName)
	if err != nil {
		return Port{}, err
	}
	return Port{Name: in.String(), driver: onlyInput{system, in}, id: in.Number()}, nil
}

// onlyInput is a driver that lists one input.
type onlyInput struct {
	drivers.Driver
	in drivers.In
}

func (d onlyInput) Ins() ([]drivers.In, error) { return []drivers.In{d.in}, nil }

func inputsOf(d drivers.Driver) ([]Port, error)  { return list(d, d.Ins) }
func outputsOf(d drivers.Driver) ([]Port, error) { return list(d, d.Outs) }

func list[P drivers.Port](d drivers.Driver, query func() ([]P, error)) ([]Port, error) {
	found, err := query()
	if err != nil {
		return nil, unavailable(err)
	}
	ports := make([]Port, len(found))
	for i, p := range found {
		ports[i] = Port{Number: i, Name: p.String(), driver: d, id: p.Number()}
		if address, ok := p.Underlying().(fmt.Stringer); ok {
			ports[i].Address = address.String()
		}
	}
	return ports, nil
}

// Choose returns the port that a user means by a number, an address, a whole
// name or, in any letter case, part of a name. Given nothing, it returns the one
// keyboard that is attached. Its errors list the ports to choose from.
func Choose(ports []Port, wanted string) (Port, error) {
	if wanted = strings.TrimSpace(wanted); wanted == "" {
		return onlyKeyboard(ports)
	}
	for _, matches := range []func(Port) bool{
		func(p Port) bool { return strconv.Itoa(p.Number) == wanted || p.Address == wanted },
		func(p Port) bool { return p.Name == wanted },
		func(p Port) bool { return strings.EqualFold(p.Name, wanted) },
		func(p Port) bool { // a lone digit is a wrong number, not the 1 of "MIDI 1"
			return strings.Contains(strings.ToLower(p.Name), strings.ToLower(wanted)) &&
				(len(wanted) > 1 || wanted[0] > '9')
		},
	} {
		if found := filter(ports, matches); len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return Port{}, fmt.Errorf("%w matches %q: %s", ErrSeveral, wanted, names(found))
		}
	}
	if len(ports) == 0 {
		return Port{}, fmt.Errorf("%w %q: there are none", ErrNoMatch, wanted)
	}
	return Port{}, fmt.Errorf("%w %q among %s", ErrNoMatch, wanted, names(ports))
}

var (
	// A loopback is there whether or not anything is plugged in.
	loopback = regexp.MustCompile(
		`(?i)^(midi through|tutti\b|pipewire|iac\b|loopmidi|loopbe|network session|session \d)`)
	// A sideline is chosen only if there is nothing else: a virtual card, or a
	// keyboard's second port, for controlling a workstation.
	sideline = regexp.MustCompile(`(?i)virmidi|\b(daw|mcu|hui|incontrol|transport|midiin\d+)\b`)
)

func onlyKeyboard(ports []Port) (Port, error) {
	found := filter(ports, func(p Port) bool { return !loopback.MatchString(p.Name) })
	if main := filter(found, func(p Port) bool { return !sideline.MatchString(p.Name) }); len(main) > 0 {
		found = main
	}
	switch found = slices.CompactFunc(found, sameDevice); len(found) {
	case 0:
		return Port{}, ErrNone
	case 1:
		return found[0], nil
	}
	return Port{}, fmt.Errorf("%w could be the keyboard: %s", ErrSeveral, names(found))
}

func sameDevice(a, b Port) bool {
	client, _, known := strings.Cut(a.Address, ":")
	return known && strings.HasPrefix(b.Address, client+":")
}

func filter(ports []Port, keep func(Port) bool) []Port {
	return slices.DeleteFunc(slices.Clone(ports), func(p Port) bool { return !keep(p) })
}

func names(ports []Port) string {
	texts := make([]string, len(ports))
	for i, p := range ports {
		texts[i] = fmt.Sprintf("%d %q", p.Number, p.Name)
	}
	return strings.Join(texts, ", ")
}

func unavailable(cause error) error {
	reason, advice := explain(cause)
	return command.Hint(fmt.Errorf("%w: %s", ErrUnavailable, reason), "%s", advice)
}

const webAdvice = "use tutti web, which takes a keyboard through Chrome, Edge or Firefox"
