package chord

import (
	"cmp"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/metrics"
)

// The outputs that [Truth.Score] reads.
const (
	ChordOutput = "chord"
	KeyOutput   = "key"
)

// Score says how well pieces were named. Accuracies are shares of the labelled time.
type Score struct {
	Root       metrics.Tally
	MajorMinor metrics.Tally // root and third, where the label is a major or minor triad or seventh
	Quality    metrics.Tally // root and quality
	Changes    metrics.Tally // changes of name for each labelled chord
	Key        metrics.Tally // pieces whose main key is right
	// KeyConfidence is the probability given to the main key, and LocalKey the share of time in the right key.
	KeyConfidence, LocalKey metrics.Tally
}

// Merge adds another score.
func (s *Score) Merge(other Score) {
	s.Root.Merge(other.Root)
	s.MajorMinor.Merge(other.MajorMinor)
	s.Quality.Merge(other.Quality)
	s.Changes.Merge(other.Changes)
	s.Key.Merge(other.Key)
	s.KeyConfidence.Merge(other.KeyConfidence)
	s.LocalKey.Merge(other.LocalKey)
}

// Score compares a report that has a timeline with the labels.
func (t Truth) Score(report *engine.Report) (s Score) {
	chords := held(report.Timeline, ChordOutput, music.ParseChord)
	s.Changes.Merge(metrics.Tally{Sum: float64(len(chords)), Weight: float64(len(t.chords))})
	overlaps(t.chords, chords, func(truth, named music.Chord, found bool, seconds float64) {
		root := found && named.Quality != music.NoChord && named.Root == truth.Root
		s.Root.Count(root, seconds)
		s.Quality.Count(root && named.Quality == truth.Quality, seconds)
		if mode := modeOf(truth.Quality); mode != music.NoChord {
			s.MajorMinor.Count(root && modeOf(named.Quality) == mode, seconds)
		}
	})
	overlaps(t.keys, held(report.Timeline, KeyOutput, music.ParseKey), func(truth, named music.Key, found bool, seconds float64) {
		s.LocalKey.Count(found && named == truth, seconds)
	})
	if key, labelled := t.keys.longest(); labelled {
		var named engine.Prediction
		for _, p := range report.Summary {
			if p.Output == KeyOutput {
				named = p
			}
		}
		s.Key.Count(named.Label == key.String(), 1)
		s.KeyConfidence.Add(named.Probability(named.Label), 1)
	}
	return s
}

// modeOf returns Major or Minor for a quality that is built on that triad.
func modeOf(quality music.Quality) music.Quality {
	if quality.Intervals().Has(7) {
		return quality.Third()
	}
	return music.NoChord
}

// held returns an output's answers, each until its end or the next that differs. An abstention is a gap.
func held[T comparable](timeline []engine.Prediction, output string, parse func(string) (T, error)) (spans labels[T]) {
	for i := range timeline {
		p := &timeline[i]
		if p.Output != output {
			continue
		}
		value, err := parse(p.Label)
		if n := len(spans) - 1; n >= 0 && spans[n].end >= p.Time {
			if spans[n].end = p.Time; err == nil && spans[n].value == value {
				spans[n].end = cmp.Or(p.End, never)
				continue
			}
		}
		if err == nil {
			spans = append(spans, label[T]{p.Time, cmp.Or(p.End, never), value})
		}
	}
	return spans
}

// overlaps cuts the true labels where the answers change, and visits each part.
func overlaps[T comparable](truth, answers labels[T], visit func(truth, answer T, found bool, seconds float64)) {
	for _, label := range truth {
		for len(answers) > 0 && answers[0].end <= label.start {
			answers = answers[1:]
		}
		unanswered := label.end - label.start
		for _, answer := range answers {
			if answer.start >= label.end {
				break
			}
			seconds := min(answer.end, label.end) - max(answer.start, label.start)
			unanswered -= seconds
			visit(label.value, answer.value, true, seconds)
		}
		var none T
		visit(label.value, none, false, unanswered)
	}
}
