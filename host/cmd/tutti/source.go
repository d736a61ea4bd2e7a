package main

import (
	"cmp"
	"errors"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/audio"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/live"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/internal/settings"
	"github.com/tutti-midi/tutti/host/sdk/command"
)

const standardInput = "standard input"

// sourceFlags say where live music comes from.
type sourceFlags struct {
	Port    string `xor:"source" placeholder:"NAME" help:"The MIDI port, by its number or name in tutti ports."`
	Virtual bool   `xor:"source" help:"Offer a MIDI port named tutti, which a DAW can send to."`
	Stdin   bool   `xor:"source" help:"Read raw MIDI bytes from standard input."`
	Replay  string `xor:"source" placeholder:"FILE" help:"Play a file as if it were live."`
	Mic     bool   `xor:"source" help:"Listen to the default microphone."`
	PCM     string `name:"pcm" placeholder:"ENCODING:RATE:CHANNELS" help:"Read raw audio from standard input."`
	Speed   string `placeholder:"X|max" help:"Replay X times as fast; max waits for the plugins in place of the clock."`
	Channel *int   `placeholder:"N" help:"Hear only this MIDI channel, 1 to 16."`
}

func (f *sourceFlags) atFullSpeed() bool { return strings.EqualFold(f.Speed, "max") }

// inputFile is the file that the source reads, if any.
func (f *sourceFlags) inputFile() string {
	if f.Stdin {
		return "-"
	}
	return f.Replay
}

// source checks the flags. An interactive source goes on without a port, and lets the user change it.
func (f *sourceFlags) source(interactive bool, outputs live.Outputs) (source *live.Source, err error) {
	speed, err := parseSpeed(f.Speed)
	switch {
	case err != nil:
	case f.Channel != nil && (*f.Channel < 1 || *f.Channel > 16):
		err = command.Usage("--channel must be from 1 to 16")
	case f.PCM != "":
		source, err = f.pcm()
	case f.Replay != "":
		source, err = live.Replay(f.Replay, speed)
	case f.Speed != "":
		err = command.Usage("--speed goes with --replay or --pcm")
	case f.Mic:
		source = live.Microphone()
	case f.Virtual:
		source, err = virtualPort()
	case f.Stdin:
		source = live.MIDI(standardInput, live.Bytes(os.Stdin))
	default:
		source, err = f.port(interactive, outputs)
	}
	switch {
	case err != nil:
		return nil, err
	case source.Medium != features.MIDI && (outputs.Recording != nil || outputs.Thru != nil):
		return nil, command.Usage("--record and --thru go with MIDI, not with audio")
	case source.Medium != features.MIDI && f.Channel != nil:
		return nil, command.Usage("--channel goes with MIDI, not with audio")
	case f.Channel != nil:
		source.Channel = *f.Channel
	}
	return source, nil
}

func (f *sourceFlags) pcm() (*live.Source, error) {
	if f.Port != "" || f.Virtual || f.Replay != "" || f.Mic || f.Speed != "" && !f.atFullSpeed() {
		return nil, command.Usage("--pcm reads standard input as it comes: no other source, and no speed but max")
	}
	format, err := audio.ParseFormat(f.PCM)
	if err != nil {
		return nil, command.Usage("--pcm: %w", err)
	}
	source := live.PCM(standardInput, os.Stdin, format)
	source.Lockstep = f.atFullSpeed()
	return source, nil
}

func (f *sourceFlags) port(interactive bool, outputs live.Outputs) (*live.Source, error) {
	usual, err := settings.Load()
	if err != nil {
		return nil, err
	} else if interactive && f.Port == "" {
		return live.AnyPort(outputs.Inputs, usual.Port, nil), nil
	}
	available, err := ports.Inputs()
	if err != nil {
		return nil, err
	}
	switch port, err := ports.Choose(available, cmp.Or(f.Port, usual.Port)); {
	case errors.Is(err, ports.ErrNone):
		return nil, command.Hint(err, "plug in a keyboard, or try --replay FILE")
	case err != nil:
		return nil, command.Hint(command.Usage("%w", err), "choose one with --port")
	case outputs.FeedsBack(port):
		return nil, command.Hint(command.Usage("--thru %q would feed the notes back to the input", outputs.Thru.Name),
			"choose another output, or another input with --port")
	case interactive:
		return live.AnyPort(outputs.Inputs, usual.Port, &port), nil
	default:
		return live.Port(port), nil
	}
}

func virtualPort() (*live.Source, error) {
	port, err := ports.Virtual()
	if err != nil {
		return nil, err
	}
	return live.Port(port), nil
}

func parseSpeed(text string) (float64, error) {
	switch text = strings.ToLower(text); text {
	case "":
		return 1, nil
	case "max":
		return math.Inf(1), nil
	}
	speed, err := strconv.ParseFloat(strings.TrimSuffix(text, "x"), 64)
	if err != nil || !(speed >= 0.01) {
		return 0, command.Usage("--speed takes a number from 0.01 up, or max, not %q", text)
	}
	return speed, nil
}
