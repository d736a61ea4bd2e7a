package region

import (
	"fmt"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
	"github.com/tutti-midi/tutti/models/region/coder"
	"github.com/tutti-midi/tutti/models/region/internal/descriptor"
	"github.com/tutti-midi/tutti/models/region/internal/network"
)

const (
	tooFewNotes     = "fewer than %d melody notes"
	composedTexture = "its harmony and parts are unlike traditional song, which is all that the model knows"
	composedMelody  = "its melody is unlike traditional song, which is all that the model knows"
	exercise        = "it sounds like an exercise or random notes, and the model knows only traditional song"

	learntRemark = "a likeness of style, not a finding about origin"
	codedRemark  = "a guess from the coded lines alone, since too few tunes of this region were there to learn from"
)

const (
	keptPerNote = 0.85 // of a timeline's moving averages
	// A timeline starts to answer at so many times the threshold of rejection, and stops at the threshold.
	hysteresis = 2
)

// A Session classifies the notes of one piece.
type Session struct {
	model *Model
	coder coder.Coder
	notes *network.Notes // nil if the model has learnt only from coded songs

	// The latest coding, with its log probabilities and its evidence for the latest label.
	coding        canto.Coding
	coded         []float32
	codedLabel    int
	codedEvidence []lineWeight

	timeline timeline
}

// A timeline is what the updates so far have left behind.
type timeline struct {
	started  bool
	coding   canto.Coding // of the latest update, if the model has learnt only from coded songs
	lastTime float64      // of the melody's latest note
	abstain  string

	// Exponential moving averages of the three networks' logits.
	regions, melody, texture []float32
	keep                     float32 // the share of them that the present update keeps
}

// smooth moves an average towards some values, and sets those to the average.
func (t *timeline) smooth(average *[]float32, values []float32) {
	if *average == nil {
		*average = slices.Clone(values)
	}
	kernel.Blend(*average, t.keep, 1-t.keep, values)
	copy(values, *average)
}

// NewSession starts a piece.
func (m *Model) NewSession() *Session {
	s := &Session{model: m}
	if m.config.Notes != nil {
		s.notes = network.NewNotes(m.notes.Share(), m.config.Notes)
	}
	return s
}

// Add takes the next rows of the model's features.
func (s *Session) Add(series []*features.Series) { s.coder.Add(series) }

// Trim drops all but the latest seconds of playing.
func (s *Session) Trim(seconds float64) { s.coder.Trim(seconds) }

// Predict classifies the latest seconds of playing, or [coder.Whole].
func (s *Session) Predict(seconds float64) sdk.Prediction {
	if s.notes == nil {
		return s.classifyCoding(s.code(seconds))
	}
	return s.classifyNotes(seconds, s.model.config.Notes.Threshold, &timeline{})
}

// Update is Predict for a timeline, which it steadies with a moving average and hysteresis. It reports false if there
// is nothing new since the last update.
func (s *Session) Update(seconds float64) (prediction sdk.Prediction, changed bool) {
	t, first := &s.timeline, !s.timeline.started
	t.started = true
	if s.notes == nil {
		coding := s.code(seconds)
		if !first && coding == t.coding {
			return prediction, false
		}
		t.coding = coding
		return s.classifyCoding(coding), true
	}
	melody, _ := s.coder.Notes(seconds)
	t.keep = 1
	for i := len(melody) - 1; i >= 0 && (first || melody[i].Time > t.lastTime); i-- {
		t.keep *= keptPerNote
	}
	if !first && t.keep == 1 {
		return prediction, false
	}
	if len(melody) > 0 {
		t.lastTime = melody[len(melody)-1].Time
	}
	threshold := s.model.config.Notes.Threshold
	if first || t.abstain != "" {
		threshold = min(threshold*hysteresis, (1+threshold)/2) // a score is at most 1
	}
	prediction = s.classifyNotes(seconds, threshold, t)
	changed, t.abstain = prediction.Abstain == "" || prediction.Abstain != t.abstain, prediction.Abstain
	return prediction, changed
}

func (s *Session) code(seconds float64) canto.Coding {
	sheet := s.coder.Code(seconds)
	return sheet.Coding()
}

func (s *Session) classifyCoding(coding canto.Coding) sdk.Prediction {
	if coding == (canto.Coding{}) {
		return sdk.Prediction{Output: Output, Abstain: fmt.Sprintf(tooFewNotes, coder.MinNotes)}
	}
	return s.model.Predict(coding)
}

func (s *Session) classifyNotes(seconds float64, threshold float32, t *timeline) sdk.Prediction {
	melody, onsets := s.coder.Notes(seconds)
	if len(melody) < descriptor.MinNotes {
		return sdk.Prediction{Output: Output, Abstain: fmt.Sprintf(tooFewNotes, descriptor.MinNotes)}
	}
	config := s.model.config.Notes
	values, mainNote := descriptor.Measure(melody, onsets)
	ofMelody, ofTexture := s.notes.Melody.Logits(values).Data, s.notes.Texture.Logits(values).Data
	t.smooth(&t.melody, ofMelody)
	t.smooth(&t.texture, ofTexture)
	nn.Softmax(ofMelody, ofMelody, 1)
	nn.Softmax(ofTexture, ofTexture, 1)
	traditional := ofMelody[network.Traditional] * ofTexture[network.Traditional]
	if traditional < threshold {
		t.regions = nil
		return sdk.Prediction{Output: Output, Abstain: rejectionReason(ofMelody, ofTexture)}
	}
	if coding := s.coder.CodeTune(seconds); s.coded == nil || coding != s.coding {
		s.coding, s.coded, s.codedEvidence = coding, s.model.LogProbabilities(coding), nil
	}
	logits := config.Prior(s.coded)
	kernel.Add(logits, logits, s.notes.Regions.Logits(values).Data)
	t.smooth(&t.regions, logits)
	probabilities := config.Probabilities(logits, s.coded, traditional)
	best := slices.Index(probabilities, slices.Max(probabilities))
	if s.codedEvidence == nil || best != s.codedLabel {
		s.codedLabel, s.codedEvidence = best, s.model.weighLines(s.coding, best)
	}

	prediction := sdk.Prediction{Output: Output, Label: s.model.config.Labels[best], Probabilities: probabilities}
	if class := config.Class(best); class < len(config.Learnt) {
		measured := featureEvidence(s.notes.Regions, values, mainNote, class)
		prediction.Evidence = joinEvidence(measured, tuneEvidence(s.codedEvidence, s.coding, config.CodingWeight))
		prediction.Remark = learntRemark
	} else {
		prediction.Evidence, prediction.Remark = strongest(tuneEvidence(s.codedEvidence, s.coding, 1)), codedRemark
	}
	return prediction
}

// rejectionReason says why music is out of distribution, given the two rejection networks' probabilities.
func rejectionReason(melody, texture []float32) string {
	switch {
	case melody[network.Exercise] > max(texture[network.Composed], melody[network.Composed]):
		return exercise
	case texture[network.Composed] > 0.5:
		return composedTexture
	}
	return composedMelody
}
