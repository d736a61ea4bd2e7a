package train

import (
	"cmp"
	"math/rand/v2"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
	"github.com/tutti-midi/tutti/models/nn"
)

// An example is an excerpt as a network's input, with targets and a weight for each step.
type example struct {
	inputs.Sequence
	chords, basses, keys []int
	changes, textures    []int
	families             [][]int // for a step whose label gives only the triad, the classes that it may stand for
	weights              []float32
}

func (e *example) addTargets(chord, bass, key int, weight float64) {
	e.chords, e.basses, e.keys = append(e.chords, chord), append(e.basses, bass), append(e.keys, key)
	e.weights = append(e.weights, float32(weight))
}

// addChange adds the target for a change of chord at the last step.
func (e *example) addChange() {
	change := nn.Ignore
	if t := len(e.chords) - 1; t > 0 && e.chords[t] != nn.Ignore && e.chords[t-1] != nn.Ignore {
		change = 0
		if e.chords[t] != e.chords[t-1] {
			change = 1
		}
	}
	e.changes = append(e.changes, change)
}

// targets returns the classes of the labels at a time, transposed. A missing label gives [nn.Ignore].
func (l Labels) targets(time float64, semitones int, v *network.Vocabulary) (chord, bass, key int) {
	chord, bass, key = nn.Ignore, nn.Ignore, nn.Ignore
	if c, found := l.chords.at(time); found && v.Reduce(c.Quality) != music.NoChord {
		c.Root, c.Quality = c.Root.Add(semitones), v.Reduce(c.Quality)
		chord, bass = v.ClassOf(c), int(c.BassClass())
	}
	if k, found := l.keys.at(time); found {
		key = music.Key{Tonic: k.Tonic.Add(semitones), Minor: k.Minor}.Index()
	}
	return chord, bass, key
}

// targetsAt is targets at a time of the augmented piece.
func (p *piece) targetsAt(time float64, v *network.Vocabulary) (chord, bass, key int) {
	return p.targets(time/cmp.Or(p.stretch, 1), p.transposition, v)
}

// textureAt returns the target for the texture of a step. Music that does not say what it is counts as
// arranged, except where the held notes are exactly the labelled chord, so that any texture would do.
func (p *piece) textureAt(time float64, step inputs.Step) int {
	time /= cmp.Or(p.stretch, 1)
	if texture, found := p.textures.at(time); found {
		return int(texture)
	}
	label, found := p.chords.at(time)
	label.Root = label.Root.Add(p.transposition)
	if held, _ := music.NameChord(step.Down); !found || held == label {
		return nn.Ignore
	}
	return int(network.Arranged)
}

// noteExample takes each step's targets from a random time within it, and weights the step by its length.
func noteExample(p *piece, lookAhead bool, rng *rand.Rand) *example {
	extractor := inputs.NewNoteExtractor(lookAhead)
	rows := p.rows(lookAhead)
	context := inputs.NewContext(rows[1:], extractor)
	for change := range features.NoteChanges(rows[0]) {
		context.Advance(change.Time, 0)
		extractor.Add(change)
	}
	extractor.CloseStep()
	e := &example{Sequence: extractor.Sequence}
	mean := inputs.StepWeight((e.Last().Time - e.Steps[0].Time) / float64(len(e.Steps)))
	for t, step := range e.Steps {
		seconds := mean
		if t+1 < len(e.Steps) {
			seconds = inputs.StepWeight(e.Steps[t+1].Time - step.Time)
		}
		time := step.Time + augment.Uniform(rng, 0.1, 0.9)*seconds
		chord, bass, key := p.targetsAt(time, noteVocabulary)
		e.addTargets(chord, bass, key, min(seconds/mean, 5))
		e.addChange()

		texture := p.textureAt(time, step)
		if _, known := p.textures.at(time / cmp.Or(p.stretch, 1)); t == 0 && !known {
			texture = nn.Ignore // a first chord is taken as it stands
		}
		e.textures = append(e.textures, texture)
	}
	return e
}
