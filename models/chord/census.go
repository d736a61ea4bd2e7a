package chord

import (
	"context"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// The network hears a passage at a time. A census of the whole piece gives a second opinion of its main key.

const (
	censusNotes = iota
	censusMajor
	censusMinor
	censusRows
)

// census holds the seconds of each pitch class as a note, and as the root of a major and of a minor chord.
type census [censusRows][12]float32

func (c *census) hasNotes() bool { return kernel.Sum(c[censusNotes][:]) > 0 }

// view makes dst the census as shares, with a row that starts from each tonic.
// It reports false if there are no notes, as in sound.
func (c *census) view(dst *nn.Matrix) bool {
	if !c.hasNotes() {
		return false
	}
	notes, chords := kernel.Sum(c[censusNotes][:]), kernel.Sum(c[censusMajor][:])+kernel.Sum(c[censusMinor][:])+1e-6
	scales := [censusRows]float32{5 / notes, 3 / chords, 3 / chords} // so that all vary about as much
	dst.Resize(12, 12*censusRows)
	for tonic := range 12 {
		for i := range dst.Cols {
			dst.Row(tonic)[i] = scales[i/12] * c[i/12][(tonic+i)%12]
		}
	}
	return true
}

// keyJudge scores keys from a census.
type keyJudge struct {
	Weights     [2][12 * censusRows]float32 `json:"weights"`     // for major and minor
	Temperature float32                     `json:"temperature"` // calibrates the sum of both opinions
}

func (j *keyJudge) score(logits *Keys, views nn.Matrix) {
	for i := range logits {
		logits[i] = kernel.Dot(j.Weights[i/12][:], views.Row(i%12))
	}
}

// fit is a logistic regression by gradient descent, with a slight pull towards zero.
func (j *keyJudge) fit(views []nn.Matrix, truth []int) {
	const rounds, rate, pull = 500, 0.5, 0.001
	for range rounds {
		before := *j
		for mode := range j.Weights {
			kernel.Affine(j.Weights[mode][:], 1-rate*pull, j.Weights[mode][:], 0)
		}
		for i, view := range views {
			var errs Keys
			before.score(&errs, view)
			nn.Softmax(errs[:], errs[:], 1)
			errs[truth[i]]--
			for key, e := range errs {
				kernel.AddScaled(j.Weights[key/12][:], -rate*e/float32(len(views)), view.Row(key%12))
			}
		}
	}
}

type nobody struct{}

func (nobody) Chord(Span)         {}
func (nobody) Key(float64, *Keys) {}

// hearKeys hears the pieces whose main key is labelled.
func (m *Model) hearKeys(ctx context.Context, pieces []*piece, visit func(heard *keyTracker, truth int)) error {
	for _, p := range pieces {
		if key, labelled := p.keys.longest(); labelled && ctx.Err() == nil {
			f, notes := m.Start(features.MIDI, false, nobody{}).(*noteFile), p.changes()
			f.Hear(notes, notes.Times[notes.Len()-1], true)
			visit(f.keyTracker, key.Index())
		}
	}
	return ctx.Err()
}

// fitKey fits the judge's weights and then, on other pieces, its temperature.
func (m *Model) fitKey(ctx context.Context, train, valid []*piece) error {
	var views []nn.Matrix
	var truth []int
	if err := m.hearKeys(ctx, train, func(heard *keyTracker, key int) {
		if view := (nn.Matrix{}); heard.census.view(&view) {
			views, truth = append(views, view), append(truth, key)
		}
	}); err != nil {
		return err
	}
	m.meta.Key.fit(views, truth)

	logits, truth := nn.Matrix{Cols: music.KeyCount}, nil
	err := m.hearKeys(ctx, valid, func(heard *keyTracker, key int) {
		row := heard.logits()
		logits.Data, logits.Rows, truth = append(logits.Data, row[:]...), logits.Rows+1, append(truth, key)
	})
	// A few pieces that are all right would ask for certainty.
	m.meta.Key.Temperature = max(nn.FitTemperature(logits, truth, nil), 1)
	return err
}
