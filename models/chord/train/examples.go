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
	medium               features.Medium
	chords, basses, keys []int
	changes, textures    []int // of notes alone
	weights              []float32
}

func (e *example) addTargets(chord, bass, key int, weight float64) {
	e.chords, e.basses, e.keys = append(e.chords, chord), append(e.basses, bass), append(e.keys, key)
	e.weights = append(e.weights, float32(weight))
}

// targetsAt returns the classes of the labels at a time of the augmented piece. A missing label gives [nn.Ignore].
func (p *piece) targetsAt(time float64, v *network.Vocabulary) (chord, bass, key int) {
	chord, bass, key = nn.Ignore, nn.Ignore, nn.Ignore
	time /= cmp.Or(p.stretch, 1)
	if c, found := p.chords.at(time); found && v.Reduce(c.Quality) != music.NoChord {
		c.Root, c.Quality = c.Root.Add(p.transposition), v.Reduce(c.Quality)
		chord, bass = v.ClassOf(c), int(c.BassClass())
	}
	if k, found := p.keys.at(time); found {
		key = music.Key{Tonic: k.Tonic.Add(p.transposition), Minor: k.Minor}.Index()
	}
	return chord, bass, key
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
	e := &example{Sequence: extractor.Sequence, medium: features.MIDI}
	mean := inputs.StepWeight((e.Last().Time - e.Steps[0].Time) / float64(len(e.Steps)))
	for t, step := range e.Steps {
		seconds := mean
		if t+1 < len(e.Steps) {
			seconds = inputs.StepWeight(e.Steps[t+1].Time - step.Time)
		}
		time := step.Time + augment.Uniform(rng, 0.1, 0.9)*seconds
		chord, bass, key := p.targetsAt(time, noteVocabulary)
		e.addTargets(chord, bass, key, min(seconds/mean, 5))

		change, texture := nn.Ignore, p.textureAt(time, step)
		if t > 0 && chord != nn.Ignore && e.chords[t-1] != nn.Ignore {
			change = 0
			if chord != e.chords[t-1] {
				change = 1
			}
		}
		if _, known := p.textures.at(time / cmp.Or(p.stretch, 1)); t == 0 && !known {
			texture = nn.Ignore // a first chord is taken as it stands
		}
		e.changes, e.textures = append(e.changes, change), append(e.textures, texture)
	}
	return e
}

// These shares of the audio examples are synthetic strums and drones. The rest are excerpts of audioOnsets onsets.
const strumShare, droneShare, audioOnsets = 0.2, 0.1, 80

// audioExample draws a piece and simulates a recording of it. Steps with no harmony get uniformly random targets
// (outlier exposure), so that the network's probabilities are flat there and fall under the rejection threshold.
func audioExample(pieces *sampler, lookAhead bool, rng *rand.Rand) *example {
	p, draw := pieces.excerpt(rng, audioOnsets), rng.Float64()
	drone := draw < droneShare
	switch {
	case drone:
		p = randomDrone(rng)
	case draw < droneShare+strumShare:
		p = randomStrums(rng)
	default:
		p.augment(rng)
	}
	s, extractor := simulate(p, rng), inputs.NewAudioExtractor(lookAhead)
	for t := range s.spectra.Rows {
		extractor.AddStep(s.timeOf(t), s.spectra.Row(t))
	}
	e := &example{Sequence: extractor.Sequence, medium: features.Audio}
	for t, step := range e.Steps {
		if !drone && s.playing(s.timeOf(t)) {
			chord, _, key := p.targetsAt(step.Time+inputs.AudioStepSeconds/2, audioVocabulary)
			e.addTargets(chord, nn.Ignore, key, 1)
			continue
		}
		root, quality := music.PitchClass(rng.IntN(12)), pick(rng, audioVocabulary.Qualities...)
		chord := audioVocabulary.ClassOf(music.Chord{Root: root, Quality: quality})
		e.addTargets(chord, nn.Ignore, rng.IntN(music.KeyCount), 0.5)
	}
	return e
}
