package engine

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
)

const (
	leastRate, mostRate = 1000, 192_000
	maxVectorSize       = 16_384
)

var outputID = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// CheckSpec reports what the engine or a view could not follow in a model's description.
func CheckSpec(spec *sdk.Spec) error {
	if len(spec.Inputs) == 0 || len(spec.Outputs) == 0 {
		return errors.New("it must declare at least one input and one output")
	}
	for i := range spec.Inputs {
		input := &spec.Inputs[i]
		if spec.Input(input.Medium) != input {
			return fmt.Errorf("it declares the input %q twice", input.Medium)
		}
		if err := checkInput(input); err != nil {
			return fmt.Errorf("input %q: %w", input.Medium, err)
		}
	}
	for i := range spec.Outputs {
		output := &spec.Outputs[i]
		if spec.Output(output.ID) != output {
			return fmt.Errorf("it declares the output %q twice", output.ID)
		}
		if err := checkOutput(output, spec); err != nil {
			return fmt.Errorf("output %q: %w", output.ID, err)
		}
	}
	return nil
}

func checkInput(input *sdk.Input) error {
	if !slices.Contains([]features.Medium{features.MIDI, features.Audio, features.Table}, input.Medium) {
		return errors.New("the medium must be midi, audio or table")
	}
	for i, id := range input.Features {
		if _, _, isOutput := sdk.SplitOutput(id); isOutput && input.Medium != features.Table {
			if slices.Index(input.Features, id) < i {
				return fmt.Errorf("it lists %s twice", id)
			}
			continue
		}
		feature, err := features.Lookup(id)
		switch {
		case err != nil:
			return err
		case feature.ID != id:
			return fmt.Errorf("the feature %s needs its version: write %s", id, feature.ID)
		case feature.Medium != input.Medium:
			return fmt.Errorf("%s is a feature of %s", id, feature.Medium)
		}
	}
	if input.Rate != 0 && (input.Rate < leastRate || input.Rate > mostRate) {
		return fmt.Errorf("the rate must be from %d to %d Hz", leastRate, mostRate)
	} else if input.Rate != 0 && !slices.Contains(input.Features, features.Samples) {
		return fmt.Errorf("a rate goes with the feature %s", features.Samples)
	}
	return input.Cadence.Check()
}

func checkOutput(output *sdk.Output, spec *sdk.Spec) error {
	switch {
	case !outputID.MatchString(output.ID):
		return errors.New("an id is a lower-case letter, then letters, digits and underscores")
	case !slices.Contains([]sdk.Kind{sdk.Class, sdk.Number, sdk.Point, sdk.Text, sdk.Vector}, output.Kind):
		return errors.New("the kind must be class, number, point, text or vector")
	case output.Kind == sdk.Vector && (output.Size < 1 || output.Size > maxVectorSize):
		return fmt.Errorf("a vector's size must be from 1 to %d", maxVectorSize)
	case !slices.Contains([]sdk.Scope{sdk.Everywhere, sdk.TimelineOnly, sdk.SummaryOnly}, output.Scope):
		return errors.New("the scope must be timeline, summary or empty")
	case len(slices.Compact(slices.Sorted(slices.Values(output.Labels)))) != len(output.Labels):
		return errors.New("a label is listed twice")
	case len(output.Names) != 0 && len(output.Names) != len(output.Labels):
		return fmt.Errorf("there are %d names for %d labels", len(output.Names), len(output.Labels))
	case output.Min > output.Max:
		return errors.New("min is above max")
	case output.Hint != nil:
		return checkHint(output, spec)
	}
	return nil
}

// checkHint lets an unknown hint pass: views draw it as if there were none.
func checkHint(output *sdk.Output, spec *sdk.Spec) error {
	isNumber := func(id string) bool { return spec.Output(id) != nil && spec.Output(id).Kind == sdk.Number }
	switch hint := output.Hint; {
	case hint.Key != "" && spec.Output(hint.Key) == nil:
		return errors.New("a headline's key must name an output")
	case hint.Show == sdk.Fretboard && len(hint.Tuning) == 0:
		return errors.New("a fretboard needs a tuning")
	case hint.Show == sdk.Map && (len(hint.Places) != len(output.Labels) || len(hint.Places) == 0):
		return errors.New("a map needs one place for each label")
	case hint.Show == sdk.Plane && output.Kind != sdk.Point && (!isNumber(hint.X) || !isNumber(hint.Y)):
		return errors.New("a plane's x and y must name outputs that are numbers")
	case len(hint.Corners) != 0 && len(hint.Corners) != 4, len(hint.Target) != 0 && len(hint.Target) != 2:
		return errors.New("a plane has four corners, and its target two values")
	}
	return nil
}
