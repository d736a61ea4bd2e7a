package ports

import (
	"fmt"
	"slices"

	"gitlab.com/gomidi/midi/v2/drivers"

	"github.com/tutti-midi/tutti/host/sdk/command"
)

// device finds a port again by its name, since its number may change when it
// is plugged back in.
type device[P drivers.Port] struct {
	name  string
	id    int
	twins []int // other ports of the same name, which are not to be taken for it
	list  func() ([]P, error)
}

// namesakes lists the ports with the device's name, the device itself first
// if its number is unchanged.
func (d *device[P]) namesakes() ([]P, error) {
	ports, err := d.list()
	ports = slices.DeleteFunc(ports, func(p P) bool { return p.String() != d.name })
	if i := slices.IndexFunc(ports, func(p P) bool { return p.Number() == d.id }); i >= 0 {
		ports[0], ports[i] = ports[i], ports[0]
		d.twins = d.twins[:0]
		for _, twin := range ports[1:] {
			d.twins = append(d.twins, twin.Number())
		}
	}
	return ports, err
}

func (d *device[P]) present() bool {
	ports, err := d.namesakes()
	return len(ports) > 0 || err != nil
}

func (d *device[P]) open() (none P, err error) {
	ports, err := d.namesakes()
	if err != nil {
		return none, unavailable(err)
	}
	for _, p := range ports {
		if slices.Contains(d.twins, p.Number()) {
			continue
		}
		if err := p.Open(); err != nil {
			return none, cannotOpen(d.name, err)
		}
		d.id = p.Number()
		return p, nil
	}
	return none, fmt.Errorf("the MIDI port %q is unplugged", d.name)
}

func cannotOpen(name string, cause error) error {
	reason, advice := explain(cause)
	return command.Hint(fmt.Errorf("cannot open the MIDI port %q: %s", name, reason), "%s", advice)
}
