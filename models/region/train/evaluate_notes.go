package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/monitor"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/region"
	"github.com/tutti-midi/tutti/models/region/internal/variant"
)

// NewEngine serves a model as the plugin does.
type NewEngine func(*region.Model) (*engine.Engine, error)

// A condition is a way to present a file.
type condition struct {
	name    string
	present func(*dataset.Item, *midifile.File) engine.Piece
}

// evaluationSeed draws the variants of an evaluation. Training uses the seed that it is given.
const evaluationSeed = 1 << 40

var conditions = []condition{
	{"whole", func(_ *dataset.Item, file *midifile.File) engine.Piece {
		return engine.File(file)
	}},
	{"64 notes", func(_ *dataset.Item, file *midifile.File) engine.Piece {
		return engine.FileOpening(file, openingNotes)
	}},
	{"sung", func(item *dataset.Item, file *midifile.File) engine.Piece {
		notes := variant.Sung(melodyOf(file), fileRandom(evaluationSeed, item.Path))
		return engine.MIDI(music.Events(notes, nil), nil)
	}},
	{"accompanied", func(item *dataset.Item, file *midifile.File) engine.Piece {
		rng := fileRandom(evaluationSeed, item.Path)
		notes := variant.Played(variant.Accompanied(melodyOf(file), rng), rng)
		return engine.MIDI(music.Events(notes, nil), nil)
	}},
}

func melodyOf(file *midifile.File) []music.Note {
	return augment.MelodyOnly(engine.FirstNotes(file.Events(), maxExcerpt), 0.95, 2)
}

// A NotesEvaluation has the scores of a model on MIDI files, for each way to present them.
type NotesEvaluation struct {
	learnt []string
	scores []notesScores
}

type notesScores struct {
	// Of the tunes of the learnt regions. The first counts an abstention as wrong, and the second has rejection off.
	shown, forced Metrics
	unlearnt      metrics.Mean             // accuracy on the other tunes, with rejection off
	answered      map[string]*metrics.Mean // the share of each kind of music that gets a region
}

// The kinds of music that pool several labels.
const allTunes, allOthers = "tunes", "all but folk, hymn and early"

func newNotesEvaluation(model *region.Model) (*NotesEvaluation, error) {
	config, _ := model.Notes()
	if config == nil {
		return nil, ErrNoNotes
	}
	ev := &NotesEvaluation{}
	for _, label := range config.Learnt {
		ev.learnt = append(ev.learnt, model.Output().Labels[label])
	}
	for range conditions {
		ev.scores = append(ev.scores, notesScores{
			shown:    Metrics{Confusion: metrics.NewConfusion(ev.learnt...)},
			forced:   Metrics{Confusion: metrics.NewConfusion(ev.learnt...)},
			answered: map[string]*metrics.Mean{},
		})
	}
	return ev, nil
}

// ErrNoNotes is the error for a model that cannot be scored on tunes.
var ErrNoNotes = errors.New("the model was trained on no tunes")

// EvaluateNotes scores a model on one split of the music, or on all of it.
func EvaluateNotes(
	ctx context.Context, m monitor.Monitor, model *region.Model, music *Music, split string, newEngine NewEngine,
) (*NotesEvaluation, error) {
	ev, err := newNotesEvaluation(model)
	if err != nil {
		return nil, err
	}
	music = music.filter(func(item *dataset.Item) bool {
		return strings.EqualFold(split, item.Split) || strings.EqualFold(split, dataset.All)
	})
	if len(music.Tunes) == 0 {
		return nil, fmt.Errorf("no tune is in the split %q", split)
	}
	return ev, ev.add(ctx, m, model, music, newEngine)
}

// EvaluateSourcesLeftOut is a cross-validation over sources, with all splits pooled. The classifiers for notes are
// trained afresh for each fold. The temperature, the smoothing and the threshold stay those of the model.
func EvaluateSourcesLeftOut(
	ctx context.Context, m monitor.Monitor, model *region.Model, music *Music, seed uint64, newEngine NewEngine,
) (*NotesEvaluation, error) {
	ev, err := newNotesEvaluation(model)
	if err != nil {
		return nil, err
	}
	pieces, err := music.pieces(ctx, m, model, seed)
	if err != nil {
		return nil, err
	}
	config, _ := model.Notes()
	t, folds := newNotesTrainer(*config, seed), music.dealSources()
	for fold := range sourceFolds {
		m.Log(fmt.Sprintf("training without fold %d of %d", fold+1, sourceFolds))
		isHeldOut := func(item *dataset.Item) bool { return folds[item] == fold }
		_, rest := split(pieces, isHeldOut)
		params := nn.NewParams(0)
		if err := t.fit(ctx, params, rest); err != nil {
			return nil, err
		}
		if err := ev.add(ctx, m, model.WithNotes(*config, params), music.filter(isHeldOut), newEngine); err != nil {
			return nil, err
		}
	}
	return ev, nil
}

// An answer is a model's label for a file in one condition, or "".
type answer struct {
	label      string
	confidence float64
}

// add scores a model through the engine.
func (ev *NotesEvaluation) add(
	ctx context.Context, m monitor.Monitor, model *region.Model, music *Music, newEngine NewEngine,
) error {
	config, params := model.Notes()
	lenient := *config
	lenient.Threshold = 0
	var engines [2]*engine.Engine
	for i, served := range []*region.Model{model, model.WithNotes(lenient, params)} {
		e, err := newEngine(served)
		if err != nil {
			return err
		}
		defer e.Close()
		engines[i] = e
	}
	names, truths := model.Output().Labels, map[*dataset.Item]string{}
	labels, err := music.labels(names)
	if err != nil {
		return err
	}
	for item, label := range labels {
		truths[item] = names[label]
	}
	type result struct {
		item    *dataset.Item
		answers [][2]answer // by condition, then with and without rejection
	}
	results, err := dataset.MapMIDI(ctx, m, slices.Concat(music.Tunes, music.Others),
		func(item *dataset.Item, file *midifile.File) (result, error) {
			r := result{item, make([][2]answer, len(conditions))}
			for c, condition := range conditions {
				piece := condition.present(item, file)
				for i, e := range engines {
					if i > 0 && (r.answers[c][0].label != "" || truths[item] == "") {
						r.answers[c][i] = r.answers[c][0]
						continue
					}
					report, err := e.Classify(ctx, piece, engine.Options{})
					if err != nil {
						return r, err
					}
					p := &report.Summary[0]
					r.answers[c][i] = answer{p.Label, p.Probability(p.Label)}
				}
			}
			return r, nil
		})
	for _, r := range results {
		for c, answers := range r.answers {
			ev.scores[c].add(r.item, truths[r.item], slices.Contains(ev.learnt, truths[r.item]), answers[0], answers[1])
		}
	}
	return err
}

func (s *notesScores) add(item *dataset.Item, truth string, learnt bool, shown, forced answer) {
	kinds := []string{allTunes}
	switch {
	case learnt:
		s.forced.add(truth, forced.label, forced.confidence)
		s.shown.Confusion.Add(truth, shown.label)
		if shown.label != "" {
			s.shown.Calibration.Add(shown.confidence, shown.label == truth)
		}
	case truth != "":
		s.unlearnt.Count(forced.label == truth, 1)
	case isFolk(item) || hasFolkLikeMelodies(item):
		kinds = []string{labelOf(item)}
	default:
		kinds = []string{labelOf(item), allOthers}
	}
	for _, kind := range kinds {
		if s.answered[kind] == nil {
			s.answered[kind] = &metrics.Mean{}
		}
		s.answered[kind].Count(shown.label != "", 1)
	}
}

// Table lays the scores out, with a column for each way to present the files.
func (ev *NotesEvaluation) Table() *metrics.Table {
	header := []string{"measure", "files"}
	for _, condition := range conditions {
		header = append(header, condition.name)
	}
	table := metrics.NewTable(header...)
	add := func(name string, files float64, cell func(*notesScores) any) {
		row := []any{name, int(files)}
		for i := range ev.scores {
			row = append(row, cell(&ev.scores[i]))
		}
		table.Add(row...)
	}
	percent := func(name string, files float64, share func(*notesScores) float64) {
		add(name, files, func(s *notesScores) any { return metrics.Percent(share(s)) })
	}
	first, learnt := &ev.scores[0], 0.0
	for i, label := range ev.learnt {
		files := floats.Sum(first.forced.Confusion.Counts[i])
		learnt += files
		percent("recall %, rejection off: "+label, files,
			func(s *notesScores) float64 { return s.forced.Confusion.Recall(i) })
	}
	percent("recall %, rejection off: other regions", first.unlearnt.Weight,
		func(s *notesScores) float64 { return s.unlearnt.Mean() })
	percent("balanced %, rejection off", learnt, func(s *notesScores) float64 { return s.forced.Confusion.Balanced() })
	percent("balanced %, abstention wrong", learnt, func(s *notesScores) float64 {
		return s.shown.Confusion.Balanced()
	})
	add("calibration error, rejection off", learnt, func(s *notesScores) any { return s.forced.Calibration.ECE() })
	add("calibration error of answers", learnt, func(s *notesScores) any { return s.shown.Calibration.ECE() })
	pooled := []string{allTunes, allOthers}
	labels := slices.DeleteFunc(slices.Sorted(maps.Keys(first.answered)), func(kind string) bool {
		return kind == "" || slices.Contains(pooled, kind)
	})
	for _, kind := range slices.Concat(pooled, labels) {
		if first.answered[kind] != nil {
			percent("given a region %: "+kind, first.answered[kind].Weight,
				func(s *notesScores) float64 { return s.answered[kind].Mean() })
		}
	}
	return table
}
