package chord

import (
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// A file is decoded hopSteps at a time, in a window that takes in lookAheadSteps more.
const hopSteps, lookAheadSteps = 192, 24

// A workspace is the memory that decoding a window needs. Sessions take turns with it.
type workspace struct {
	network             *network.Network
	probabilities       nn.Matrix // of the chords
	contexts            []stepContext
	discounts           []float32 // the factor on the penalty for a change at each step
	chordPath, bassPath []int
}

// A windowDecoder turns a file's steps into chords, by Viterbi decoding of one window at a time.
type windowDecoder struct {
	*keyTracker
	backend     *backend
	state       network.State
	chord, bass int         // the classes on which the last window's paths ended, or -1
	pending     Span        // the chord that the next step may still extend
	posterior   []float32   // the sum of its steps' probabilities of the chords
	run, named  music.Chord // the network's latest chord, and the same with its tensions
}

func newWindowDecoder(b *backend, keys *keyTracker) *windowDecoder {
	return &windowDecoder{keyTracker: keys, backend: b, chord: -1, bass: -1}
}

// advance decodes a window if the sequence has grown past one. Its last step may still be open.
func (d *windowDecoder) advance(s *inputs.Sequence) {
	if len(s.Steps) > hopSteps+lookAheadSteps {
		d.decode(s, hopSteps+lookAheadSteps, hopSteps, s.Last().Time)
	}
}

// finish decodes the rest of a piece that ends at a time.
func (d *windowDecoder) finish(s *inputs.Sequence, end float64) {
	if len(s.Steps) > 0 {
		d.decode(s, len(s.Steps), len(s.Steps), end)
	}
	d.flush()
}

// decode runs a window that ends at a time. It names the first hop steps, and drops them.
func (d *windowDecoder) decode(s *inputs.Sequence, window, hop int, end float64) {
	w := <-d.backend.workspaces
	defer func() { d.backend.workspaces <- w }()
	if w.network == nil {
		w.network = d.backend.newNetwork()
	}
	if d.state.Data == nil {
		d.state = w.network.NewState()
	}
	endOf := func(t int) float64 {
		if t+1 < window {
			return s.Steps[t+1].Time
		}
		return end
	}
	out := w.network.Infer(s, window, hop, d.state)
	out.Softmax()
	settings := d.backend.settings
	w.probabilities.Join(out.Chords)
	dropOverrides(s.Steps[:hop], settings, out)
	w.contexts, w.discounts = w.contexts[:0], w.discounts[:0]
	for t := range window {
		weight, chords, bass := float32(inputs.StepWeight(endOf(t)-s.Steps[t].Time)), out.Chords.Row(t), out.Bass.Row(t)
		w.network.ExpectedUtility(chords, settings.NoChordFloor, settings.NoChordReward)
		kernel.Affine(chords, weight, chords, 0)
		kernel.Affine(bass, weight, bass, 0)
		w.contexts = append(w.contexts, settings.contextAt(out, t))
		w.discounts = append(w.discounts, 1-settings.PenaltyDiscount*w.contexts[t].change)
	}
	w.chordPath = viterbi(w.chordPath, out.Chords, d.chord, settings.ChordPenalty, w.discounts)
	for t := 1; t < window; t++ {
		w.discounts[t] = 1
		if w.chordPath[t] != w.chordPath[t-1] {
			w.discounts[t] -= settings.PenaltyDiscount // the bass changes with the chord, and not a step away
		}
	}
	for t := range window {
		root, bass := d.backend.vocabulary.ChordAt(w.chordPath[t]).Root, out.Bass.Row(t)
		keepClearBass(bass, root, &s.Steps[t])
		bass[root] += settings.RootBonus * kernel.Sum(bass)
	}
	w.bassPath = viterbi(w.bassPath, out.Bass, d.bass, settings.BassPenalty, w.discounts)
	d.chord, d.bass = w.chordPath[hop-1], w.bassPath[hop-1]

	for t, step := range s.Steps[:hop] {
		span := Span{Start: step.Time, End: endOf(t), Chord: d.nameAt(w, s.Steps, t), Pitches: step.Struck}
		if step.Override.Quality != music.NoChord {
			span.Chord, span.held = step.Override, true
		}
		if step.SilentFrom > 0 && span.End-step.SilentFrom > restSeconds {
			span.End = step.SilentFrom
		}
		d.extend(span, w.probabilities.Row(t), out.Keys.Row(t), w.contexts[t].voiced)
	}
	s.Drop(hop)
}

// dropOverrides removes the overrides that the network rejects. One that stands keeps the steps that built it up.
func dropOverrides(steps []inputs.Step, settings *DecoderSettings, out network.Outputs) {
	var next music.Chord
	for t := len(steps) - 1; t >= 0; t-- {
		step := &steps[t]
		if step.Override != next && !settings.accepts(step.Override, step.Meaning(step.Intent), out, t) {
			step.Override = music.Chord{}
		}
		next = step.Override
	}
}

// nameAt returns the network's chord at the next step, with its bass and with the tensions that its voicings share.
func (d *windowDecoder) nameAt(w *workspace, steps []inputs.Step, t int) music.Chord {
	if chord := d.backend.vocabulary.ChordAt(w.chordPath[t]); chord != d.run {
		var common commonVoicing
		for i := t; i < len(w.chordPath) && w.chordPath[i] == w.chordPath[t]; i++ {
			if w.contexts[i].voiced {
				common.add(voicingOf(steps[i].Struck, chord))
			}
		}
		d.run, d.named = chord, withTensions(chord, common.classes())
	}
	bass := music.PitchClass(w.bassPath[t])
	if d.backend.settings.Inversions && d.run.Classes().Has(bass) {
		return d.named.Over(bass)
	}
	return d.named
}

// extend joins a step to the pending chord, or begins another.
func (d *windowDecoder) extend(step Span, chords, keys []float32, voiced bool) {
	if step.Chord != d.pending.Chord || step.Start > d.pending.End {
		d.flush()
		d.pending, d.posterior = step, append(d.posterior[:0], make([]float32, len(chords))...)
	}
	d.pending.End, d.pending.Pitches = step.End, d.pending.Pitches.Union(step.Pitches)
	d.pending.held = d.pending.held || step.held
	if step.Chord.Quality != music.NoChord {
		seconds := inputs.StepWeight(step.End - step.Start)
		kernel.AddScaled(d.posterior, float32(seconds), chords)
		d.addStep(keyStep{keys, step.Chord, step.Pitches, voiced, seconds})
	}
}

// flush sends the pending chord to the sink.
func (d *windowDecoder) flush() {
	span := d.pending
	d.pending = Span{}
	tooFewNotes := d.classes.Len() < min(span.Chord.Classes().Len(), 3)
	if span.Chord.Quality == music.NoChord || span.End <= span.Start || tooFewNotes {
		return
	}
	d.emitKey(span.Start, d.local)
	local := d.withFinder(d.local)
	span.Key, span.Pitches = local.Best(), chordTones(span.Pitches, span.Chord)
	span.Scale, span.HasScale = d.scale(0), d.enoughNotes()
	if d.backend.medium == features.Audio {
		span.Pitches = middleVoicing(span.Chord)
	}
	span.offersNames = d.backend.settings.OtherNames
	span.likely = likelyOf(d.backend.vocabulary, d.posterior, kernel.Sum(d.posterior))
	d.sink.Chord(span)
}

// viterbi picks a column for each row of scores, for the greatest sum less a penalty for each change of column,
// times the discount of its row. The path continues from a column, or -1. It reuses the memory of path, and overwrites
// the scores.
func viterbi(path []int, scores nn.Matrix, from int, penalty float32, discounts []float32) []int {
	if from >= 0 {
		scores.Data[from] += penalty * discounts[0]
	}
	// Each score becomes the advantage of staying in its column over changing from the row's best. So a score of 0 or
	// less marks a change, and no back pointers are needed.
	carry := make([]float32, scores.Cols)
	for t := range scores.Rows {
		row := scores.Row(t)
		kernel.Add(row, row, carry)
		kernel.Affine(row, 1, row, penalty*discounts[min(t+1, scores.Rows-1)]-kernel.Max(row))
		kernel.ReLU(carry, row)
	}
	path = append(path[:0], make([]int, scores.Rows)...)
	column := -1
	for t := scores.Rows - 1; t >= 0; t-- {
		if row := scores.Row(t); column < 0 || row[column] <= 0 {
			column = argmax(row)
		}
		path[t] = column
	}
	return path
}

func argmax(values []float32) int { return max(slices.Index(values, kernel.Max(values)), 0) }
