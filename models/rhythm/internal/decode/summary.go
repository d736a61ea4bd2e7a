package decode

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/tutti-midi/tutti/host/music"
)

// Metres are those that can be told from the notes alone.
var Metres = [...]music.Metre{
	{Beats: 2, Unit: 4}, {Beats: 3, Unit: 4}, {Beats: 4, Unit: 4},
	{Beats: 6, Unit: 8}, {Beats: 9, Unit: 8}, {Beats: 12, Unit: 8},
}

// A Summary holds means over the onsets and beats of a piece or, with a memory, of its recent past.
type Summary struct {
	memory        float64 // in onsets; 0 means that nothing is forgotten
	onsets, beats float64

	pulse, certainty, gain, compound float64

	// For bars of two, three and four beats: the network's log-probability, and how well downbeats recur so often.
	lengthLogs, recurrence [3]float64
	cycles                 barScores // of the best ways to put the downbeats in bars of each length
}

func (s *Summary) rate(count float64) float64 {
	if s.memory > 0 {
		count = min(count, s.memory)
	}
	return 1 / count
}

func approach(mean *float64, value float32, rate float64) { *mean += rate * (float64(value) - *mean) }

func (s *Summary) addOnset(a *Activation, gain float32) {
	s.onsets++
	rate := s.rate(s.onsets)
	approach(&s.pulse, min(max(a.Pulse[1]-a.Pulse[0], -4), 6), rate)
	approach(&s.certainty, a.Phase[argmax(a.Phase[:])], rate)
	approach(&s.gain, max(gain, -5), rate)
	approach(&s.compound, min(max(a.Compound[1]-a.Compound[0], -5), 5), rate)
	for i := range s.lengthLogs {
		states := a.Bar[BarState(1, i+2):][:i+2]
		approach(&s.lengthLogs[i], max(states[argmax(states)], -7), rate)
	}
}

// slip is the cost, in nats, of a downbeat out of turn in the measure of recurrence.
const slip = 5

func (s *Summary) addBeat(e *beatEvidence) {
	s.beats++
	for i := range s.recurrence {
		cycle := s.cycles[BarState(1, i+2):][:i+2]
		last := cycle[len(cycle)-1]
		copy(cycle[1:], cycle)
		cycle[0] = last
		for j := range cycle {
			cycle[j] = max(cycle[j], -slip)
		}
		cycle[0] += e.downbeat
		rise := cycle[argmax(cycle)]
		for j := range cycle {
			cycle[j] -= rise
		}
		approach(&s.recurrence[i], rise, s.rate(s.beats))
	}
}

// AddBeats takes the beats of a passage.
func (s *Summary) AddBeats(beats []Beat, activations []Activation) {
	for _, evidence := range gather(beats, activations) {
		s.addBeat(&evidence)
	}
}

// AddOnsets takes the onsets of a passage that is not tracked, since its beats were given.
func (s *Summary) AddOnsets(activations []Activation) {
	for i := range activations {
		s.addOnset(&activations[i], 0)
	}
}

// Merge adds the summary of another passage, which must have an onset.
func (s *Summary) Merge(other *Summary) {
	s.onsets, s.beats = s.onsets+other.onsets, s.beats+other.beats
	mix := func(mean *float64, value, share float64) { *mean += share * (value - *mean) }
	share := other.onsets / s.onsets
	mix(&s.pulse, other.pulse, share)
	mix(&s.certainty, other.certainty, share)
	mix(&s.gain, other.gain, share)
	mix(&s.compound, other.compound, share)
	for i := range s.lengthLogs {
		mix(&s.lengthLogs[i], other.lengthLogs[i], share)
		mix(&s.recurrence[i], other.recurrence[i], other.beats/max(s.beats, 1))
	}
}

// Metre returns the probabilities of the Metres, and the likeliest of them.
func (m *Mode) Metre(s *Summary) (probabilities []float64, likeliest music.Metre) {
	probabilities = m.MetreModel.Softmax(s.MetreFeatures())
	return probabilities, Metres[floats.MaxIdx(probabilities)]
}

// PulseLogit is above 0 if there is a pulse to answer with. The onsets of one voice or instrument are often vague, so
// for a solo the network must also be sure enough of their ticks.
func (m *Mode) PulseLogit(s *Summary, solo bool) float64 {
	const leastCertainty, steepness = -1.25, 10
	logit := m.PulseModel.Logit(s.PulseFeatures())
	if solo {
		return min(logit, steepness*(s.certainty-leastCertainty))
	}
	return logit
}

// Clarity is above 0 if the pulse is so long and so clear that the sound must be music, though it may have no pitch.
func (s *Summary) Clarity() float64 {
	const leastOnsets, leastPulse, leastCertainty = 32, 5, -0.6
	return min(s.onsets-leastOnsets, s.pulse-leastPulse, 3*(s.certainty-leastCertainty))
}

// PulseFeatures are the inputs of the logistic regression that tells music with a pulse from free time, and from too
// little music to find the pulse in.
func (s *Summary) PulseFeatures() []float64 {
	few := 1 / math.Sqrt(max(s.onsets, 1))
	return []float64{1, s.pulse, s.certainty, s.gain, 3 * few, 3 * few * s.pulse}
}

// MetreFeatures are the inputs of the conditional logit model that weighs the Metres.
func (s *Summary) MetreFeatures() (features [][]float64) {
	sure := s.onsets / (s.onsets + 16)
	for _, metre := range Metres {
		beats, _ := metre.Pulse()
		compound := indicator(beats != metre.Beats)
		features = append(features, []float64{
			4 * sure * s.recurrence[beats-2], sure * s.lengthLogs[beats-2], sure * compound * s.compound, compound,
			indicator(beats == 3), indicator(beats == 4), indicator(beats == 4) * compound,
		})
	}
	return features
}
