package train

import (
	"cmp"
	"math"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord"
	"github.com/tutti-midi/tutti/models/metrics"
)

// A Score holds the metrics of some pieces. The chord accuracies are weighted by time, and are those of mir_eval
// except that time labelled N is left out, as time labelled X is.
type Score struct {
	Root          metrics.Mean // mir_eval's root
	MajorMinor    metrics.Mean // mir_eval's majmin
	Quality       metrics.Mean // mir_eval's tetrads
	Bass          metrics.Mean // the right root and the right bass
	FalseChords   metrics.Mean // the share of the time labelled N that has a chord
	FalsePieces   metrics.Mean // of the pieces with such time, the share with half a second or more of it
	Changes       metrics.Mean // predicted chords for each labelled one
	LocalKey      metrics.Mean // the share of time in exactly the right key
	MainKey       metrics.Mean // the share of pieces with exactly the right main key
	KeyConfidence metrics.Mean // the probability of the predicted main key
}

func (s *Score) merge(other Score) {
	s.Root.Merge(other.Root)
	s.MajorMinor.Merge(other.MajorMinor)
	s.Quality.Merge(other.Quality)
	s.Bass.Merge(other.Bass)
	s.FalseChords.Merge(other.FalseChords)
	s.FalsePieces.Merge(other.FalsePieces)
	s.Changes.Merge(other.Changes)
	s.LocalKey.Merge(other.LocalKey)
	s.MainKey.Merge(other.MainKey)
	s.KeyConfidence.Merge(other.KeyConfidence)
}

// Score compares a report that has a timeline with the labels. An abstention is wrong.
func (l Labels) Score(report *engine.Report) (s Score) {
	s = l.scoreChords(predictedSegments(report.Timeline, chord.ChordOutput, music.ParseChord))
	s.LocalKey = l.scoreKeys(predictedSegments(report.Timeline, chord.KeyOutput, music.ParseKey))
	if key, found := l.keys.longest(); found {
		var predicted engine.Prediction
		for _, p := range report.Summary {
			if p.Output == chord.KeyOutput {
				predicted = p
			}
		}
		s.MainKey.Count(predicted.Label == key.String(), 1)
		s.KeyConfidence.Add(predicted.Probability(predicted.Label), 1)
	}
	return s
}

func (l Labels) scoreKeys(keys segments[music.Key]) (right metrics.Mean) {
	align(l.keys, keys, func(label, predicted music.Key, found bool, seconds float64) {
		right.Count(found && predicted == label, seconds)
	})
	return right
}

func (l Labels) scoreChords(chords segments[music.Chord]) (s Score) {
	if len(l.chords) > 0 {
		s.Changes = metrics.Mean{Sum: float64(len(chords)), Weight: float64(len(l.chords))}
	}
	align(l.rests, chords, func(_ bool, predicted music.Chord, found bool, seconds float64) {
		s.FalseChords.Count(found && predicted.Quality != music.NoChord, seconds)
	})
	if len(l.rests) > 0 {
		s.FalsePieces.Count(s.FalseChords.Sum >= 0.5, 1)
	}
	align(l.chords, chords, func(label, predicted music.Chord, found bool, seconds float64) {
		root := found && predicted.Quality != music.NoChord && predicted.Root == label.Root
		want, got := tetrad(label), tetrad(predicted)
		s.Root.Count(root, seconds)
		s.Bass.Count(root && predicted.Bass == label.Bass, seconds)
		s.Quality.Count(root && got == want, seconds)
		const upToFifth music.ClassSet = 1<<8 - 1
		if triad := want & upToFifth; triad == music.Major.Intervals() || triad == music.Minor.Intervals() {
			s.MajorMinor.Count(root && got&upToFifth == triad, seconds)
		}
	})
	return s
}

// tetrad returns the intervals by which mir_eval compares a chord: those within an octave of the root, and the bass.
func tetrad(c music.Chord) music.ClassSet {
	intervals, previous := music.Classes(music.PitchClass(c.Bass)), music.PitchClass(0)
	for _, interval := range (music.Chord{Quality: c.Quality}).Notes() {
		if interval < previous {
			break // the ninth, eleventh and thirteenth
		}
		intervals, previous = intervals.With(interval), interval
	}
	return intervals
}

// predictedSegments returns an output's predictions, each until its end or the next that differs. An abstention
// leaves a gap.
func predictedSegments[T comparable](
	timeline []engine.Prediction, output string, parse func(string) (T, error),
) (all segments[T]) {
	for _, p := range timeline {
		if p.Output != output {
			continue
		}
		value, err := parse(p.Label)
		all.predict(p.Time, p.End, value, err == nil)
	}
	return all
}

// predict adds a prediction, or an abstention if it is not found. An end of 0 is none.
func (l *segments[T]) predict(start, end float64, value T, found bool) {
	end = cmp.Or(end, math.Inf(1))
	if last := len(*l) - 1; last >= 0 && (*l)[last].end >= start {
		if found && (*l)[last].value == value {
			(*l)[last].end = end
			return
		}
		(*l)[last].end = start
	}
	if found {
		*l = append(*l, segment[T]{start, end, value})
	}
}

// align cuts the labels where the predictions change, and visits each part. Found is false where there is none.
func align[L, T comparable](
	labels segments[L], predictions segments[T], visit func(label L, predicted T, found bool, seconds float64),
) {
	for _, label := range labels {
		for len(predictions) > 0 && predictions[0].end <= label.start {
			predictions = predictions[1:]
		}
		uncovered := label.end - label.start
		for _, p := range predictions {
			if p.start >= label.end {
				break
			}
			seconds := min(p.end, label.end) - max(p.start, label.start)
			uncovered -= seconds
			visit(label.value, p.value, true, seconds)
		}
		var none T
		visit(label.value, none, false, uncovered)
	}
}
