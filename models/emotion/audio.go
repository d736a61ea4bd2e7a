package emotion

import (
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/clip"
	"github.com/tutti-midi/tutti/models/emotion/internal/inputs"
	"github.com/tutti-midi/tutti/models/emotion/internal/network"
)

// clipShare is the weight of [Clips] beside the networks, in the prediction for a whole recording.
// It is lower for valence, since the networks hear the mode better.
var clipShare = Mood{0.4, 0.6}

// AudioSession is the state for one recording.
type AudioSession struct {
	weights   *Weights
	extractor inputs.AudioExtractor
	ensemble  *network.Ensemble
	sink      func(Prediction)
	static    Average // of the static head's outputs
	abstain   string  // why there is no prediction for the whole, if it has no audible step

	clips    *Clips        // or nil
	windows  []clip.Window // that wait for their steps
	recent   clip.Recent
	segments clip.Segments
	rated    clipRatings // of the complete segments
}

// NewAudioSession begins a recording. Unless sink is nil, it gets a prediction every [AudioStep] seconds.
// Without memory, each step is rated as if it were the first.
func (m *Model) NewAudioSession(memory bool, sink func(Prediction)) *AudioSession {
	return &AudioSession{
		weights: &m.Audio, extractor: inputs.AudioExtractor{Stateless: !memory},
		ensemble: network.NewEnsemble(m.Audio.Params.Share()), sink: sink, abstain: tooShort, clips: m.Clips,
	}
}

// Push takes the next rows of the model's [Model.AudioInput], given the function that finds them.
func (s *AudioSession) Push(find func(features.ID) *features.Series) {
	if s.clips != nil {
		s.windows = slices.AppendSeq(s.windows, clip.Windows(find))
	}
	s.extractor.Push(find(features.Mel), find(features.Semitones), s.step)
}

func (s *AudioSession) step(time float64, step *inputs.AudioStep) {
	s.takeWindows(time, step != nil)
	p := Prediction{Time: time, Abstain: Silence}
	if step == nil {
		s.abstain = Silence
	} else {
		outputs := s.ensemble.Predict(step)
		s.static.Add(outputs[network.Static], 1)
		p = s.weights.Calibration[network.Dynamic].Apply(time, outputs[network.Dynamic])
		p.Level = float64(step.Features[inputs.Level])
	}
	if s.sink == nil {
		return
	}
	if step != nil && clip.Seconds(s.recent.Windows) >= minEvidenceSeconds {
		p.Evidence = s.clips.evidence(s.clips.Regressor.Amounts(clip.Describe(s.recent.Windows)), p.Mood)
	}
	s.sink(p)
}

// takeWindows takes those up to a step, and follows the networks in what it counts as silence.
func (s *AudioSession) takeWindows(time float64, audible bool) {
	for ; len(s.windows) > 0 && s.windows[0].Time <= time; s.windows = s.windows[1:] {
		window := s.windows[0]
		if !audible {
			window.Seconds = 0
		}
		if s.extractor.Stateless {
			s.recent = clip.Recent{}
		}
		s.recent.Add(window, clip.Length)
		s.rated.add(s.clips, s.segments.Add(window))
	}
}

// Predict rates the whole recording so far.
func (s *AudioSession) Predict() Prediction {
	if s.static.weight == 0 {
		return Prediction{Abstain: s.abstain}
	}
	rated := s.rated
	rated.add(s.clips, s.segments.Rest())
	output := s.static.Mean()
	for axis, other := range rated.mood.Mean() {
		if rated.mood.weight > 0 {
			output[axis] += clipShare[axis] * (other - output[axis])
		}
	}
	p := s.weights.Calibration[network.Static].Apply(0, output)
	if rated.mood.weight >= minEvidenceSeconds {
		p.Evidence = s.clips.evidence(rated.amounts, p.Mood)
	}
	return p
}

// clipRatings holds means over segments, weighted by their seconds of sound.
type clipRatings struct {
	mood    Average
	amounts [clip.TraitCount]float64
}

// add rates a segment, unless it is nil.
func (r *clipRatings) add(c *Clips, segment []clip.Window) {
	if segment == nil {
		return
	}
	description, seconds := clip.Describe(segment), float64(clip.Seconds(segment))
	outputs, _ := c.Regressor.Predict(description)
	r.mood.Add(Mood{float64(outputs[Valence]), float64(outputs[Arousal])}, seconds)
	for i, amount := range c.Regressor.Amounts(description) {
		r.amounts[i] += (amount - r.amounts[i]) * seconds / r.mood.weight
	}
}
