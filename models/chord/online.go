package chord

import (
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/chord/internal/inputs"
	"github.com/tutti-midi/tutti/models/chord/internal/network"
)

// An onlineDecoder runs the network a step at a time, and steadies its choice of chord by hysteresis.
type onlineDecoder struct {
	network *network.Network
	*backend
	state   network.State   // before the last step
	out     network.Outputs // the probabilities of the last step
	utility []float32       // the expected utility of each chord there
	context stepContext     // of the last step
	likely  likelyChords    // of the last step
	chord   music.Chord     // the present choice
}

func newOnlineDecoder(b *backend) *onlineDecoder {
	n := b.newNetwork()
	return &onlineDecoder{network: n, backend: b, state: n.NewState()}
}

// predict runs a sequence of one step. It may run again on a revised step, until commit.
func (d *onlineDecoder) predict(s *inputs.Sequence) {
	d.out = d.network.Forward(s, d.state)
	d.out.Softmax()
	d.context, d.likely = d.settings.contextAt(d.out, 0), likelyOf(d.network.Vocabulary, d.out.Chords.Data, 1)
	d.utility = append(d.utility[:0], d.out.Chords.Data...)
	d.network.ExpectedUtility(d.utility, d.settings.NoChordFloor, d.settings.LiveNoChordReward)
}

// commit advances the state past the sequence's first step, and drops it.
func (d *onlineDecoder) commit(s *inputs.Sequence) {
	d.network.SaveState(d.state)
	s.Drop(1)
}

// span returns a chord with the last step's other likely names.
func (d *onlineDecoder) span(time float64, chord music.Chord, pitches music.PitchSet, keys *keyTracker) Span {
	return Span{
		Start: time, Chord: chord, Pitches: pitches, Key: keys.emitted.Best(),
		Scale: keys.scale(pitches.Classes()), HasScale: keys.enoughNotes(),
		offersNames: d.settings.OtherNames, likely: d.likely,
	}
}

// choose keeps the chord and its bass unless another is better by a margin.
func (d *onlineDecoder) choose(chordMargin, bassMargin float32) {
	utility, bass := d.utility, d.out.Bass.Data
	chordMargin *= 1 - d.settings.MarginDiscount*d.context.change
	top := argmax(utility)
	best := d.network.ChordAt(top)
	if best.Root == d.chord.Root && d.chord.Quality != music.NoChord && d.chord.Classes()&^best.Classes() == 0 {
		chordMargin /= 3 // the best chord only adds notes to the present one
	}
	if utility[top]-utility[d.network.ClassOf(d.chord)] > chordMargin {
		d.chord = best
	}
	for class := range d.chord.Classes().All() {
		if d.settings.Inversions && bass[class] > bass[d.chord.BassClass()]+bassMargin {
			d.chord = d.chord.Over(class)
		}
	}
}
