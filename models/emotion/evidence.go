package emotion

import (
	"cmp"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/clip"
	"github.com/tutti-midi/tutti/models/emotion/internal/inputs"
	"github.com/tutti-midi/tutti/models/emotion/internal/network"
	"github.com/tutti-midi/tutti/models/nn"
)

const (
	traits      = len(inputs.Traits)
	maxEvidence = 3
	minAmount   = 0.4  // the z-score from which a trait counts as unusual
	minEffect   = 0.02 // on valence or arousal
)

// attribution holds weighted means of the network's output, and of each trait's amount and effect on it.
type attribution struct {
	output  Average
	amounts [traits]float64
	effects [traits]Average
}

// attribute runs the network, and adds the result to a. A trait's effect is found by feature ablation.
func (s *NoteSession) attribute(a *attribution, stats *inputs.NoteStats, head int, weight float64) {
	stats.Features(&s.features)
	x := s.net.Standardiser.Forward(nn.Vector(s.features[:])).Data
	for i := range traits {
		copy(s.batch.Row(i), x)
		inputs.Traits[i].Ablate(s.batch.Row(i))
	}
	copy(s.batch.Row(traits), x)
	out := s.net.Forward(s.batch, nil)
	intact := Mood(network.Head(out.Row(traits), head))
	a.output.Add(intact, weight)
	for i := range traits {
		if trait := &inputs.Traits[i]; trait.Applies(&s.features) {
			a.amounts[i] += weight * trait.Amount(x)
		}
		a.effects[i].Add(intact.Sub(network.Head(out.Row(i), head)), weight)
	}
}

// evidence appends the unusual traits that moved a prediction most, in the way that they are known to move listeners.
// The strongest that speaks for the prediction on each axis is always among them.
func (a *attribution) evidence(dst []sdk.Evidence, predicted Mood) []sdk.Evidence {
	var strongest [len(Axes)]sdk.Evidence
	for i, trait := range &inputs.Traits {
		amount := a.amounts[i] / a.output.weight
		effect, axis := usualEffect(a.effects[i].Mean(), amount, trait.Usual)
		if math.Abs(amount) < minAmount || math.Abs(effect) < minEffect {
			continue
		}
		evidence := newEvidence([]string{trait.Low, trait.High}[signIndex(amount)], effect, axis, predicted)
		dst = append(dst, evidence)
		if evidence.Weight > strongest[axis].Weight {
			strongest[axis] = evidence
		}
	}
	slices.SortStableFunc(dst, byWeight)
	for i := len(dst) - 1; len(dst) > maxEvidence; i-- {
		if !slices.Contains(strongest[:], dst[i]) {
			dst = slices.Delete(dst, i, i+1)
		}
	}
	return dst
}

// usualEffect returns the greater of a trait's effects that go its usual way, and the axis of that.
func usualEffect(effects Mood, amount float64, usual Mood) (effect float64, axis int) {
	for i, e := range effects {
		if usual[i]*amount*e > 0 && math.Abs(e) > math.Abs(effect) {
			effect, axis = e, i
		}
	}
	return effect, axis
}

// newEvidence has a trait's effect as its weight, which is negative if that was against the prediction.
func newEvidence(name string, effect float64, axis int, predicted Mood) sdk.Evidence {
	return sdk.Evidence{
		Text:   name + ": " + directions[axis][signIndex(effect)],
		Weight: math.Round(100*effect*math.Copysign(1, predicted[axis])) / 100,
	}
}

func byWeight(a, b sdk.Evidence) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) }

// audioUsual is the sign of each trait's known effect on listeners, from the same review as for notes.
var audioUsual = [clip.TraitCount]Mood{
	clip.Loudness: {0, 1}, clip.Pace: {1, 1}, clip.Beat: {1, 0}, clip.Attack: {0, 1},
	clip.Brightness: {0, 1}, clip.Register: {1, 0}, clip.Mode: {1, 0}, clip.Roughness: {-1, 1},
}

const (
	minEvidenceSeconds = 2
	minModeAmount      = 0.8 // since the mode of a recording is easily misheard
)

// evidence names the unusual traits of some audio that speak for a prediction. It picks one for each axis if it can,
// the mode before any other, and then the strongest of the rest. A trait's effect is its amount times its slope.
func (c *Clips) evidence(amounts [clip.TraitCount]float64, predicted Mood) []sdk.Evidence {
	var byAxis [len(Axes)][]sdk.Evidence
	var mode []sdk.Evidence
	for i, amount := range amounts {
		var effects Mood
		for axis, slope := range c.Slopes[i] {
			if signIndex(amount*slope) == signIndex(predicted[axis]) {
				effects[axis] = amount * slope
			}
		}
		effect, axis := usualEffect(effects, amount, audioUsual[i])
		if math.Abs(amount) < minAmount || math.Abs(effect) < minEffect {
			continue
		}
		evidence := newEvidence(clip.Traits[i].Name(amount), effect, axis, predicted)
		if i != clip.Mode {
			byAxis[axis] = append(byAxis[axis], evidence)
		} else if math.Abs(amount) >= minModeAmount {
			mode = append(mode, evidence)
		}
	}
	var picked, rest []sdk.Evidence
	for axis, all := range byAxis {
		slices.SortStableFunc(all, byWeight)
		if axis == Valence {
			all = append(mode, all...)
		}
		first := min(len(all), 1)
		picked, rest = append(picked, all[:first]...), append(rest, all[first:]...)
	}
	slices.SortStableFunc(rest, byWeight)
	picked = append(picked, rest[:min(len(rest), maxEvidence-len(picked))]...)
	slices.SortStableFunc(picked, byWeight)
	return picked
}

// signIndex returns 0 for a negative number, and 1 for any other.
func signIndex(x float64) int {
	if x < 0 {
		return 0
	}
	return 1
}
