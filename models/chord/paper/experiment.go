package paper

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/ukulele"
	"github.com/tutti-midi/tutti/models/chord/ukulele/dictionary"
	"github.com/tutti-midi/tutti/models/internal/parallel"
	"github.com/tutti-midi/tutti/models/monitor"
)

// setAside are five major fingerings that keep a perceptron from any solution.
// Without them the set has 13 major shapes, as the essay's has.
var setAside = []ukulele.Fingering{{0, 4, 3, 3}, {0, 3, 3, 1}, {1, 4, 0, 2}, {2, 0, 1, 3}, {4, 2, 3, 2}}

// Options size the experiment.
type Options struct {
	Starts int // random starts of each trial
	Epochs int // after which a start has failed
	Seed   uint64
}

// trial is a training set and a rule, and what came of each start.
type trial struct {
	name     string
	perChord int // diagrams
	without  []ukulele.Fingering
	rule     rule

	patterns []pattern
	runs     []run // those that converged, quickest first
}

type run struct {
	epochs int
	output unit
}

// Reproduce runs every trial on a dictionary's diagrams, and returns the report.
func Reproduce(ctx context.Context, m monitor.Monitor, entries []dictionary.Entry, o Options) (string, error) {
	trials := []*trial{
		{name: "set A, perceptron", perChord: 3, without: setAside, rule: rule{rate: 0.1}},
		{name: "set A, mu fixed at 0", perChord: 3, without: setAside, rule: rule{rate: 0.1, fixedMu: true}},
		{name: "set A, plain squared error", perChord: 3, without: setAside, rule: rule{rate: 0.1, plainError: true}},
		{name: "set B, perceptron", perChord: 3, rule: rule{rate: 0.1}},
		{name: "set B, 3 hidden units", perChord: 3, rule: rule{rate: 0.02, hidden: 3}},
		{name: "set C, perceptron", perChord: 1, rule: rule{rate: 0.1}},
	}
	for i, t := range trials {
		if err := t.choosePatterns(entries); err != nil {
			return "", err
		}
		if err := t.run(ctx, o); err != nil {
			return "", err
		}
		m.Progress("trials", i+1, len(trials))
	}
	return report(trials, o), nil
}

// choosePatterns takes the first diagrams of each major and minor chord.
func (t *trial) choosePatterns(entries []dictionary.Entry) error {
	taken := map[music.Chord]int{}
	for _, e := range entries {
		if !e.IsMajorOrMinor() || taken[e.Chord] == t.perChord || slices.Contains(t.without, e.Frets) {
			continue
		}
		p, err := patternOf(e)
		if err != nil {
			return err
		}
		taken[e.Chord]++
		t.patterns = append(t.patterns, p)
	}
	if want := t.perChord * 2 * 12; len(t.patterns) != want {
		return fmt.Errorf("it has only %d of the %d major and minor diagrams needed, %d for each chord",
			len(t.patterns), want, t.perChord)
	}
	return nil
}

func patternOf(e dictionary.Entry) (p pattern, err error) {
	if e.Chord.Quality == music.Major {
		p.target = 1
	}
	for s, fret := range e.Frets {
		if fret <= 0 {
			continue
		}
		row := fret - e.BaseFret
		if row < 0 || row >= rows {
			return p, fmt.Errorf("%s does not fit %d frets from fret %d", e.Frets, rows, e.BaseFret)
		}
		p.on = append(p.on, s*rows+row)
	}
	return p, nil
}

func (t *trial) run(ctx context.Context, o Options) error {
	runs := make([]run, o.Starts)
	err := parallel.Each(ctx, &monitor.Silent{}, "starts", len(runs), func(start int) error {
		rng := rand.New(rand.NewPCG(o.Seed, uint64(start)))
		n := newNetwork(t.rule, rng)
		epochs := n.train(t.patterns, o.Epochs, rng)
		runs[start] = run{epochs, n.units[t.rule.hidden]}
		return nil
	})
	if err != nil {
		return err
	}
	t.runs = slices.DeleteFunc(runs, func(r run) bool { return r.epochs == 0 })
	slices.SortStableFunc(t.runs, func(a, b run) int { return a.epochs - b.epochs })
	return nil
}
