package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/rhythm"
)

// A Condition says what the plugin is given of a file.
type Condition int

// The ways to give a file.
const (
	WithGrid    Condition = iota // all of it
	WithoutGrid                  // its notes, without its tempos and time signatures
	Live                         // its notes, as if they were being played
)

// An Evaluation scores the answers for one piece. An abstention is wrong.
type Evaluation struct {
	Item *dataset.Item
	scores
	free                   bool // it is not music, so only whether it got any beat counts
	abstained              bool
	tempoRight             bool // within 4% of the median tempo
	metreKnown, metreRight bool
	confidence             float64 // in the metre
}

// Evaluate scores the items that have beats, through the engine.
func Evaluate(
	ctx context.Context, m monitor.Monitor, e *engine.Engine, items []*dataset.Item, condition Condition,
) ([]*Evaluation, error) {
	options := engine.Options{Timeline: true, AsLive: condition == Live}
	all, err := dataset.Map(ctx, m, items, func(item *dataset.Item) (*Evaluation, error) {
		truth, input, err := readInput(item, condition)
		if err != nil || truth == nil {
			return nil, err
		}
		report, err := e.Classify(ctx, input, options)
		if err != nil {
			return nil, err
		}
		return evaluate(truth, report), nil
	})
	all = slices.DeleteFunc(all, func(e *Evaluation) bool { return e == nil })
	if err == nil && len(all) == 0 {
		err = errors.New("no file has a list of beats, or a time signature that its notes follow")
	}
	return all, err
}

// readInput returns an item's true beats, or nil if they are not known, and the item as the engine takes it.
func readInput(item *dataset.Item, condition Condition) (truth *Piece, input engine.Piece, err error) {
	if item.IsAudio() {
		if !item.HasSide(beatsSuffix) && !notMusic(item) {
			return nil, input, nil
		}
		r, err := readRecording(item)
		if err != nil || len(r.beats) < 2 && !notMusic(item) {
			return nil, input, err
		}
		return &Piece{Item: item, beats: r.beats, listed: true, free: len(r.beats) < 2}, engine.Samples(r.samples), nil
	}
	file, err := item.MIDI()
	if err != nil {
		return nil, input, err
	}
	if truth, err = readPiece(item, file); err != nil || len(truth.beats) < 2 {
		return nil, input, err
	}
	grid := truth.grid
	if condition != WithGrid {
		grid = nil
	}
	return truth, engine.MIDI(file.Events(), grid), nil
}

func evaluate(piece *Piece, report *engine.Report) *Evaluation {
	var found []label
	for _, p := range report.Timeline {
		if p.Output == rhythm.BeatOutput && p.Abstain == "" {
			found = append(found, label{time: p.Time, position: int(p.Value)})
		}
	}
	if piece.free {
		return &Evaluation{Item: piece.Item, free: true, abstained: len(found) == 0}
	}
	truth := piece.beats
	if !piece.listed {
		truth = truth[beatAt(truth, piece.notes[0].Start-tolerance)+1:]
	}
	main := mainMetre(truth)
	e := &Evaluation{Item: piece.Item, scores: compare(truth, found), metreKnown: main.Beats > 0}
	for _, p := range report.Summary {
		switch {
		case p.Abstain != "":
			e.abstained = true
		case p.Output == rhythm.TempoOutput:
			e.tempoRight = math.Abs(p.Value/medianTempo(piece.beats)-1) <= 0.04
		case p.Output == rhythm.MetreOutput:
			e.metreRight, e.confidence = sameMetre(p.Label, main, piece.knowsMetre()), p.Probability(p.Label)
		}
	}
	return e
}

// sameMetre compares a time signature with the true metre by its beats and, if that is known, by how they divide.
func sameMetre(name string, truth music.Metre, divisionKnown bool) bool {
	var metre music.Metre
	if _, err := fmt.Sscanf(name, "%d/%d", &metre.Beats, &metre.Unit); err != nil {
		return false
	}
	beats, _ := metre.Pulse()
	want, _ := truth.Pulse()
	return beats == want && (!divisionKnown || isCompound(metre) == isCompound(truth))
}

func medianTempo(beats []label) float64 {
	lengths := make([]float64, len(beats)-1)
	for i := range lengths {
		lengths[i] = beats[i+1].time - beats[i].time
	}
	slices.Sort(lengths)
	return 60 / lengths[len(lengths)/2]
}

// Tabulate gives the means over the pieces: for each value of a column, and for all.
func Tabulate(evaluations []*Evaluation, column string) *metrics.Table {
	groups := map[string][]*Evaluation{}
	for _, e := range evaluations {
		name := cmp.Or(e.Item.Get(column), "-")
		groups[name] = append(groups[name], e)
	}
	table := metrics.NewTable(column, "files", "beat F", "downbeat F", "tempo %", "metre %", "metre ECE", "abstained")
	if len(groups) > 1 {
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			addRow(table, name, groups[name])
		}
	}
	addRow(table, "all", evaluations)
	return table
}

func addRow(table *metrics.Table, name string, evaluations []*Evaluation) {
	var total means
	var tempo, metre metrics.Mean
	var calibration metrics.Calibration
	abstained := 0
	for _, e := range evaluations {
		if e.abstained {
			abstained++
		}
		if e.free {
			continue
		}
		total.add(e.scores)
		tempo.Count(e.tempoRight, 1)
		if e.metreKnown {
			metre.Count(e.metreRight, 1)
		}
		if e.metreKnown && !e.abstained {
			calibration.Add(e.confidence, e.metreRight)
		}
	}
	table.Add(name, len(evaluations), total.beats.Mean(), total.downbeats.Mean(), metrics.Percent(tempo.Mean()),
		metrics.Percent(metre.Mean()), calibration.ECE(), abstained)
}
