package chord

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/dataset"
	"github.com/tutti-midi/tutti/models/metrics"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

const (
	excerptNotes  = 300
	shardExcerpts = 3
	exerciseShare = 0.05
	validExcerpts = 120
	bassWeight    = 0.3
	keyWeight     = 0.4
)

// Training holds the settings of [Train].
type Training struct {
	Steps      int
	Seed       uint64
	Checkpoint string
}

// Train fits a model to a set's train split, and chooses and calibrates it on valid.
// If some files were bad, it returns a model and an error that is not [dataset.Fatal].
func Train(ctx context.Context, set *dataset.Set, settings Training) (*Model, error) {
	train, trainErr := readPieces(ctx, set, dataset.Train)
	if dataset.Fatal(trainErr) {
		return nil, trainErr
	}
	valid, validErr := readPieces(ctx, set, dataset.Valid)
	if dataset.Fatal(validErr) {
		return nil, validErr
	}
	m := newModel(settings.Seed)
	trainer := nn.Trainer{
		Name: "chord", Steps: settings.Steps, Seed: settings.Seed, Checkpoint: settings.Checkpoint,
		Schedule: nn.Schedule{Peak: tune("lr", 0.01), WarmUp: 0.03, Fall: 0.7}, WeightDecay: tune("wd", 0.02), Clip: 1,
		Optimiser: nn.AdamW{Beta2: 0.99}, Every: (settings.Steps + 4) / 5,
		NewShard: func(p *nn.Params) nn.Shard { return newLearner(p, m.meta.shape).shard(newSampler(train)) },
		Validate: newLearner(m.params.Share(), m.meta.shape).validation(newSampler(valid)),
	}
	if _, err := trainer.Train(ctx, m.params); err != nil {
		return nil, err
	}
	m.calibrate(valid)
	return m, errors.Join(trainErr, validErr)
}

func newModel(seed uint64) *Model {
	reverse := [][]bool{{false, true, false}, {false, true, false, true}, {true, false, true, false}, {false, false, true}}[int(tune("layout", 0))]
	m := &Model{params: nn.NewParams(seed), meta: meta{shape{Width: int(tune("width", 32)), Reverse: reverse}, 1}}
	for _, memory := range newNetwork(m.params, m.meta.shape).memories {
		memory.initialise()
	}
	return m
}

func readPieces(ctx context.Context, set *dataset.Set, split string) ([]*piece, error) {
	items, err := set.Split(split)
	if err == nil {
		items, err = Labelled(items)
	}
	if err != nil {
		return nil, err
	}
	return dataset.MapMIDI(ctx, items, func(item *dataset.Item, file *midifile.File) (p *piece, err error) {
		p = &piece{source: item.Get("source")}
		p.notes = slices.DeleteFunc(file.Notes, func(n music.Note) bool { return n.Drum })
		p.pedals = slices.DeleteFunc(file.Controls, func(e music.Event) bool { return e.Kind != music.Control || e.Number != music.Sustain })
		if len(p.notes) == 0 {
			return nil, errors.New("it has no pitched notes")
		}
		p.scored = len(p.pedals) == 0 && !slices.ContainsFunc(p.notes, func(n music.Note) bool { return n.Velocity != p.notes[0].Velocity })
		p.Truth, err = ReadTruth(item)
		return p, err
	})
}

// sampler draws excerpts. A source's share is the square root of its size, so that small ones are heard.
type sampler struct {
	pieces []*piece
	upTo   []float64 // the running sum of their weights
}

func newSampler(pieces []*piece) *sampler {
	sizes := map[string]float64{}
	for _, p := range pieces {
		sizes[p.source] += float64(len(p.notes))
	}
	s, sum := &sampler{pieces: pieces}, 0.0
	for _, p := range pieces {
		sum += float64(len(p.notes)) / math.Pow(sizes[p.source], tune("balance", 0.5))
		s.upTo = append(s.upTo, sum)
	}
	return s
}

func (s *sampler) draw(rng *rand.Rand) *piece {
	i, _ := slices.BinarySearch(s.upTo, rng.Float64()*s.upTo[len(s.upTo)-1])
	p := s.pieces[i]
	return p.excerpt(max(rng.IntN(len(p.notes))-excerptNotes/2, 0), excerptNotes)
}

// changes returns the piece as the host would give it.
func (p *piece) changes() *features.Series {
	series, err := features.Extract(features.Block{Events: music.Events(p.notes, p.pedals)}, features.Notes)
	if err != nil {
		panic(err) // the feature is always there
	}
	return series[0]
}

// lesson is an excerpt as the network's input, with the labels at a random moment of each step.
type lesson struct {
	*stepper
	chords, basses, keys []int
	weights              []float32
}

func newLesson(p *piece, v variation, ahead bool, rng *rand.Rand) *lesson {
	l := &lesson{stepper: newStepper(ahead)}
	notes := p.changes()
	for change := range features.NoteChanges(notes) {
		l.hear(change)
	}
	l.finish()
	usual := weightOf((l.last().time - l.steps[0].time) / float64(len(l.steps)))
	for t, step := range l.steps {
		seconds := usual
		if t+1 < len(l.steps) {
			seconds = weightOf(l.steps[t+1].time - step.time)
		}
		time := (step.time + between(rng, 0.1, 0.9)*seconds) / v.stretch
		slot, bass, key := nn.Ignore, nn.Ignore, nn.Ignore
		if chord, found := p.chords.at(time); found && simplest(chord.Quality) != music.NoChord {
			chord.Root, chord.Quality = chord.Root.Add(v.shift), simplest(chord.Quality)
			slot, bass = slotOf(chord), int(chord.BassClass())
		}
		if k, found := p.keys.at(time); found {
			key = music.Key{Tonic: k.Tonic.Add(v.shift), Minor: k.Minor}.Index()
		}
		l.chords, l.basses, l.keys = append(l.chords, slot), append(l.basses, bass), append(l.keys, key)
		l.weights = append(l.weights, float32(min(seconds/usual, 5)))
	}
	return l
}

// simplest returns the fullest of the network's qualities that a quality contains, or no chord.
func simplest(quality music.Quality) (nearest music.Quality) {
	for q := music.Major; int(q) <= qualities; q++ {
		if q.Intervals()&^quality.Intervals() == 0 && q.Intervals().Len() > nearest.Intervals().Len() {
			nearest = q
		}
	}
	return nearest
}

type learner struct {
	network *network
	start   state
	grad    scores
}

func newLearner(p *nn.Params, s shape) *learner {
	n := newNetwork(p, s)
	return &learner{network: n, start: n.newState()}
}

// loss runs a lesson forward, and leaves the gradient at the scores.
func (l *learner) loss(lesson *lesson) (loss metrics.Tally) {
	s := l.network.forward(lesson.classes, lesson.cues, lesson.ahead, l.start)
	entropy := nn.CrossEntropy{Weights: lesson.weights}
	loss.Sum = entropy.Loss(&l.grad.chords, s.chords, lesson.chords) +
		bassWeight*entropy.Loss(&l.grad.bass, s.bass, lesson.basses) + keyWeight*entropy.Loss(&l.grad.keys, s.keys, lesson.keys)
	kernel.Affine(l.grad.bass.Data, bassWeight, l.grad.bass.Data, 0)
	kernel.Affine(l.grad.keys.Data, keyWeight, l.grad.keys.Data, 0)
	loss.Weight = float64(kernel.Sum(lesson.weights))
	return loss
}

func (l *learner) shard(pieces *sampler) nn.Shard {
	return func(batch nn.Batch) (float64, float64) {
		var total metrics.Tally
		rng := batch.Rand
		for i := range shardExcerpts {
			p := pieces.draw(rng)
			if rng.Float64() < exerciseShare {
				p = exercise(rng, excerptNotes/2)
			}
			total.Merge(l.loss(newLesson(p, p.vary(rng), (i+batch.Shard)%2 == 0, rng)))
			l.network.backward(l.grad)
		}
		return total.Sum, total.Weight
	}
}

// validation returns a function that gives the loss on some excerpts as they stand.
func (l *learner) validation(pieces *sampler) func() float64 {
	rng := rand.New(rand.NewPCG(1, 1))
	lessons := make([]*lesson, validExcerpts)
	for i := range lessons {
		lessons[i] = newLesson(pieces.draw(rng), variation{stretch: 1}, i%2 == 0, rng)
	}
	return func() float64 {
		var total metrics.Tally
		for _, lesson := range lessons {
			total.Merge(l.loss(lesson))
		}
		return total.Mean()
	}
}

type nobody struct{}

func (nobody) Chord(Span)         {}
func (nobody) Key(float64, *Keys) {}

// calibrate fits the temperature of the main key.
func (m *Model) calibrate(pieces []*piece) {
	logits, truth := nn.Matrix{Cols: music.KeyCount}, []int(nil)
	for _, p := range pieces {
		if key, labelled := p.keys.longest(); labelled {
			f, notes := m.File(nobody{}).(*file), p.changes()
			f.Hear(notes, notes.Times[notes.Len()-1], true)
			row := f.timeline.keys.logits()
			logits.Data, logits.Rows, truth = append(logits.Data, row[:]...), logits.Rows+1, append(truth, key.Index())
		}
	}
	// A few pieces that are all right would ask for certainty.
	m.meta.KeyTemperature = max(nn.FitTemperature(logits, truth, nil), 0.3)
}
