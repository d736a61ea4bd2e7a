package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/sdk/command"
	"github.com/tutti-midi/tutti/models/melody"
	"github.com/tutti-midi/tutti/plugins/internal/cli"
	"github.com/tutti-midi/tutti/plugins/tutti-melody/internal/compose"
)

type composeVerb struct {
	From  string  `arg:"" optional:"" name:"opening" help:"A MIDI file to continue."`
	Out   string  `required:"" short:"o" placeholder:"FILE" help:"Where to write the tune."`
	Force bool    `help:"Replace the file if it exists."`
	Seed  *uint64 `placeholder:"N" help:"The same seed and flags give the same tune. By default, a new one."`
	BPM   float64 `name:"bpm" placeholder:"110" help:"The tempo in quarter notes a minute."`
	planFlags
}

const defaultBPM = 110

func (*composeVerb) Help() string {
	return `Examples:

  tutti melody compose --out jig.mid --key D --metre 6/8 --bars 8
  tutti melody compose --out tune.mid --chords "C Am F G"
  tutti melody compose song.mid --bars 8 --out longer.mid`
}

func (v *composeVerb) Run() error {
	if v.BPM != 0 && !(v.BPM >= 20 && v.BPM <= 400) {
		return command.Usage("--bpm must be from 20 to 400")
	}
	out, err := command.Claim(v.Out, v.Force, midifile.Extensions, v.From, v.Model)
	if err != nil {
		return err
	}
	defer out.Release()
	model, err := melody.Load(v.Model)
	if err != nil {
		return err
	}
	document, err := v.document(model)
	if err != nil {
		return err
	}
	plan, err := v.plan(document.Metre, document.Opening)
	if err != nil {
		return err
	}
	seed := *cmp.Or(v.Seed, new(rand.Uint64N(1e6)))
	tune, err := compose.New(model).Compose(plan, seed)
	if err != nil {
		return command.Hint(err, "allow more pitches or intervals, or widen --range")
	}
	var file bytes.Buffer
	if err := document.Write(&file, plan, tune); err != nil {
		return err
	}
	if err := out.Write(file.Bytes()); err != nil {
		return err
	}
	fmt.Print(formatTune(plan, tune))
	command.Say("wrote %s: %d bars of %d/%d in %s %s, seed %d",
		v.Out, plan.Bars, plan.Metre.Beats, plan.Metre.Unit, plan.Key.Spell(plan.Key.Tonic), plan.Scale().Mode, seed)
	return nil
}

func (v *composeVerb) document(model *melody.Model) (*compose.Document, error) {
	metre, err := v.metre()
	if err != nil {
		return nil, err
	}
	if v.From == "" {
		return compose.NewDocument(cmp.Or(metre, compose.CommonTime), cmp.Or(v.BPM, defaultBPM)), nil
	}
	file, err := cli.ReadMIDI(v.From)
	if err != nil {
		return nil, err
	}
	document, err := compose.Continue(file, model.Feature, metre, v.BPM)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", v.From, err)
	}
	return document, nil
}

// formatTune writes each note as its name and length in sixteenths, four bars to a line.
func formatTune(plan *compose.Plan, tune []compose.Note) string {
	var text strings.Builder
	bar := plan.BarSteps()
	for _, note := range tune {
		text.WriteString(plan.Key.SpellPitch(note.Pitch) + ":" + strconv.Itoa(note.Length))
		switch end := note.Start + note.Length; {
		case end == plan.Bars*bar || end > 0 && end%(4*bar) == 0:
			text.WriteString(" |\n")
		case end%bar == 0:
			text.WriteString(" | ")
		default:
			text.WriteString(" ")
		}
	}
	return text.String()
}
