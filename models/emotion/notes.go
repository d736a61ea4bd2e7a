package emotion

import (
	"math"
	"math/rand/v2"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

const (
	leastNotes     = 3
	stretchSeconds = 60 // a piece is judged in stretches, since its key may change
)

// The manner of playing fades with a half-life of 1.5 s, and the harmony, colour and beat with one of 6 s.
var (
	mannerKeep      = float32(math.Exp2(-NoteStep / 1.5))
	noteHarmonyKeep = float32(math.Exp2(-NoteStep / 6))
)

// performance sums up notes in two ways: in long stretches, and as a fading memory after each step.
type performance struct {
	onStretch func(*passage)
	// onMoment may be nil. It gets a reason in place of the memory if there is too little to go on.
	onMoment func(time float64, recent *passage, abstain string)

	playing
	last, stretch, recent passage
	recentNotes           float32
}

// follow takes the next rows of features.Notes, which reach up to a time.
func (p *performance) follow(notes *features.Series, time float64, end bool) {
	for i := range notes.Times {
		change := features.NoteChangeAt(notes, i)
		if change.Time >= p.stepEnd() {
			p.stepUntil(change.Time)
		}
		p.hear(change)
	}
	p.stepUntil(time)
	if end {
		p.endStep(time, &p.last)
		p.stretch.add(&p.last)
		p.onStretch(&p.stretch)
	}
}

func (p *performance) stepUntil(time float64) {
	for end := p.stepEnd(); end <= time; end = p.stepEnd() {
		p.endStep(end, &p.last)
		if p.stretch.add(&p.last); p.stretch.manner[sumSeconds] >= stretchSeconds {
			p.onStretch(&p.stretch)
			p.stretch = passage{}
		}
		if p.onMoment != nil {
			p.remember(end)
		}
		if p.resting() {
			p.steps = max(p.steps, int(time/NoteStep))
		}
	}
}

// remember reports a silence once, and starts afresh after it.
func (p *performance) remember(time float64) {
	if p.resting() {
		if p.recentNotes > 0 || p.steps == 1 {
			p.onMoment(time, nil, Silence)
		}
		p.recent, p.recentNotes = passage{}, 0
		return
	}
	kernel.Affine(p.recent.manner[:], mannerKeep, p.recent.manner[:], trace)
	p.recent.harmony.fade(noteHarmonyKeep)
	kernel.Affine(p.recent.colour[:], noteHarmonyKeep, p.recent.colour[:], trace)
	kernel.Affine(p.recent.beat[:], noteHarmonyKeep, p.recent.beat[:], trace)
	p.recent.add(&p.last)
	if p.recentNotes += p.last.manner[sumNotes]; p.recentNotes < leastNotes {
		p.onMoment(time, nil, tooFew)
	} else {
		p.onMoment(time, &p.recent, "")
	}
}

// noteNet is a perceptron on the cues of a passage.
type noteNet struct {
	standardiser   *standardiser
	hidden, out    *nn.Dense
	dropIn, dropUp nn.Dropout
}

func newNoteNet(p *nn.Params) *noteNet {
	const width = 128
	return &noteNet{
		standardiser: newStandardiser(p, "notes.cues", noteCues),
		hidden:       nn.NewDense(p, "notes.hidden", noteCues, width, nn.ReLU),
		out:          nn.NewDense(p, "notes.out", width, outputs, nn.Linear),
		dropIn:       nn.Dropout{Rate: 0.15},
		dropUp:       nn.Dropout{Rate: 0.4},
	}
}

// forward takes a nil rng to predict.
func (n *noteNet) forward(cues nn.Matrix, rng *rand.Rand) nn.Matrix {
	return n.rate(n.standardiser.forward(cues), rng)
}

func (n *noteNet) rate(standardised nn.Matrix, rng *rand.Rand) nn.Matrix {
	return n.out.Forward(n.dropUp.Forward(n.hidden.Forward(n.dropIn.Forward(standardised, rng)), rng))
}

func (n *noteNet) backward(grad nn.Matrix) { n.hidden.Learn(n.dropUp.Backward(n.out.Backward(grad))) }

// NoteFollower judges one piece from its notes.
type NoteFollower struct {
	performance
	scales   *[heads]scale
	net      *noteNet
	cues     [noteCues]float32
	versions nn.Matrix // of the standardised cues: without each trait, and then whole
	reasons  [len(traits)]sdk.Evidence
	whole    verdict
	notes    float32
}

// FollowNotes begins a piece. Unless onMoment is nil, it gets an answer every [NoteStep] seconds.
func (m *Model) FollowNotes(onMoment func(Answer)) *NoteFollower {
	f := &NoteFollower{scales: &m.notes.Scales, net: newNoteNet(m.notes.params.Share()), versions: nn.NewMatrix(len(traits)+1, noteCues)}
	f.onStretch = func(p *passage) {
		f.notes += p.manner[sumNotes]
		f.judge(&f.whole, p, wholeHead, float64(p.manner[sumSeconds])+1e-6)
	}
	if onMoment == nil {
		return f
	}
	f.onMoment = func(time float64, recent *passage, abstain string) {
		if recent == nil {
			onMoment(Answer{Time: time, Abstain: abstain})
		} else {
			var v verdict
			f.judge(&v, recent, momentHead, 1)
			onMoment(f.answer(time, &v, momentHead))
		}
	}
	return f
}

// judge adds a passage to a verdict. A trait's effect is what the answer loses without it.
func (f *NoteFollower) judge(v *verdict, p *passage, head int, weight float64) {
	p.read(f.cues[:])
	cues := f.net.standardiser.forward(nn.Vector(f.cues[:])).Data
	for i := range traits {
		copy(f.versions.Row(i), cues)
		traits[i].erase(f.versions.Row(i))
	}
	copy(f.versions.Row(len(traits)), cues)
	out := f.net.rate(f.versions, nil)
	mood := moodOf(out.Row(len(traits)), head)
	v.add(mood, weight)
	for i := range traits {
		v.amounts[i] += weight * traits[i].amount(cues)
		v.effects[i].add(mood.plus(-1, moodOf(out.Row(i), head)), weight)
	}
}

func (f *NoteFollower) answer(time float64, v *verdict, head int) Answer {
	a := f.scales[head].answer(time, v.mean())
	a.Evidence = v.evidence(f.reasons[:0], a.Mood)
	return a
}

// Hear takes the next rows of features.Notes, which reach up to a time.
func (f *NoteFollower) Hear(notes *features.Series, time float64, end bool) {
	f.follow(notes, time, end)
}

// Whole judges the piece, once it has ended.
func (f *NoteFollower) Whole() Answer {
	if f.notes < leastNotes {
		return Answer{Abstain: tooFew}
	}
	return f.answer(0, &f.whole, wholeHead)
}
