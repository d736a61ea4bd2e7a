package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/tutti-midi/tutti/host/internal/backlog"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

func chooseThru(wish string, from *source) (ports.Port, error) {
	available, err := ports.Outputs()
	if err != nil {
		return ports.Port{}, err
	}
	thru, err := ports.Choose(available, wish)
	if err != nil {
		return thru, command.Hint(command.Usage("--thru: %w", err), "see the outputs in tutti ports")
	}
	if from.port != nil && feedsBack(thru, *from.port) {
		return thru, command.Hint(command.Usage("--thru %q would feed the notes back to the input", thru.Name), "choose another output, or another input with --port")
	}
	if from.switchboard != nil {
		from.switchboard.thru = &thru
	}
	return thru, nil
}

// feedsBack reports whether an input may hear what is sent to an output: it is the other side of that port, or tutti's own.
func feedsBack(out, in ports.Port) bool {
	return in.Name == out.Name && in.Address == out.Address || in.Name == "tutti:out"
}

// loopGuard sees a loop that goes through a cable or another program, by more notes in a second than anyone plays.
type loopGuard struct {
	second, notes int
}

const mostNotesASecond = 500

func (g *loopGuard) trips(events []music.Event) bool {
	for _, e := range events {
		if second := int(e.Time); second != g.second {
			*g = loopGuard{second: second}
		}
		if e.Kind != music.NoteOn {
			continue
		}
		if g.notes++; g.notes > mostNotesASecond {
			return true
		}
	}
	return false
}

// allOff lifts the sustain pedal and releases the keys of every channel.
func allOff() (events []music.Event) {
	const allNotesOff = 123
	for channel := range uint8(16) {
		events = append(events,
			music.Event{Kind: music.Control, Channel: channel, Number: music.Sustain},
			music.Event{Kind: music.Control, Channel: channel, Number: allNotesOff})
	}
	return events
}

func thruOutlet(ctx context.Context, port ports.Port, from *source) (outlet, error) {
	output, err := ports.OpenOutput(port)
	if err != nil {
		return outlet{}, err
	}
	var guard loopGuard
	var looped, failed error
	queue := backlog.New(ctx, from.lockstep, func(events []music.Event, lost int) {
		switch {
		case looped != nil:
			return
		case from.hearsPorts && guard.trips(events):
			looped = fmt.Errorf("the notes sent to %q seem to come back, so --thru has stopped", port.Name)
			command.Report(errors.Join(looped, output.Close()))
			return
		case lost > 0: // releases were lost, and the rest is stale
			events = allOff()
		}
		err := output.Send(events)
		if err != nil && failed == nil {
			command.Warn("%v; waiting for it", err)
		}
		failed = err
	})
	return outlet{
		events: func(events []music.Event) { queue.Put(events...) },
		hush:   func() { queue.Put(allOff()...) },
		close: func(float64) error {
			if !queue.Close() {
				return nil
			}
			return outcome(output.Close(), looped == nil)
		},
	}, nil
}
