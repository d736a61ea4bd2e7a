package emotion

import (
	"math"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/models/nn"
)

const (
	silentLevel = -62 // decibels below full scale
	// Sound below this level is silence too if it is mere hiss, with more than so many partials.
	hissLevel, hissPartials = -45, 30
	forgetSteps             = 3 // of silence, after which the music starts afresh
)

// ear cuts features into steps, and gives a glimpse of each.
type ear struct {
	forgetful      bool
	hearing        hearing
	mel, semitones []float32 // of the present step
	glimpse        glimpse
	silentSteps    int
}

// follow takes the next rows. The glimpse is nil in silence, and fresh means that nothing before it is remembered.
func (e *ear) follow(mel, semitones *features.Series, each func(time float64, g *glimpse, fresh bool)) {
	next := 0
	for time, row := range mel.Rows() {
		for ; next < semitones.Len() && semitones.Times[next] <= time; next++ {
			e.semitones = append(e.semitones, semitones.Row(next)...)
		}
		e.mel = append(e.mel, row...)
		if math.Mod(time, SoundStep) != 0 {
			continue
		}
		// A listener that joins late has only part of its first step.
		if len(e.mel) == melRows*features.MelBands && len(e.semitones) == semitoneRows*features.SemitoneCount {
			g, fresh := e.step()
			each(time, g, fresh)
		}
		e.mel, e.semitones = e.mel[:0], e.semitones[:0]
	}
	e.semitones = append(e.semitones, semitones.Values[next*semitones.Width:]...)
}

func (e *ear) step() (g *glimpse, fresh bool) {
	if e.forgetful || e.silentSteps >= forgetSteps {
		e.hearing = hearing{}
	}
	before, g := e.hearing, &e.glimpse
	e.hearing.hear(g, e.mel, e.semitones)
	if level := g.cues[cueLevel]; level < silentLevel || level < hissLevel && g.cues[cuePartials] > log(hissPartials) {
		e.hearing = before
		e.silentSteps++
		return nil, false
	}
	e.silentSteps = 0
	return g, !before.started
}

// SoundFollower judges one recording.
type SoundFollower struct {
	ear      ear
	scales   *[heads]scale
	ensemble *soundEnsemble
	recent   [members]nn.Matrix // each network's view of the last steps
	onMoment func(Answer)
	whole    meanMood
}

// FollowSound begins a recording. Unless onMoment is nil, it gets an answer every
// [SoundStep] seconds. Without memory, each step is heard as if it were the first.
func (m *Model) FollowSound(memory bool, onMoment func(Answer)) *SoundFollower {
	return &SoundFollower{
		ear: ear{forgetful: !memory}, scales: &m.sound.Scales, ensemble: newSoundEnsemble(m.sound.params.Share()), onMoment: onMoment,
	}
}

// Hear takes the next rows of features.Mel and features.Semitones.
func (f *SoundFollower) Hear(mel, semitones *features.Series) { f.ear.follow(mel, semitones, f.step) }

func (f *SoundFollower) step(time float64, g *glimpse, fresh bool) {
	answer := Answer{Time: time, Abstain: Silence}
	if g != nil {
		moods := f.judge(g, fresh)
		f.whole.add(moods[wholeHead], 1)
		answer = f.scales[momentHead].answer(time, moods[momentHead])
		answer.Level = float64(g.cues[cueLevel])
	}
	if f.onMoment != nil {
		f.onMoment(answer)
	}
}

// judge runs the LSTMs over the last steps alone, as in training, so that they cannot drift.
func (f *SoundFollower) judge(g *glimpse, fresh bool) (moods [heads]Mood) {
	cues := f.ensemble.standardiser.forward(nn.Vector(g.cues[:]))
	for i, net := range f.ensemble.nets {
		recent := &f.recent[i]
		keep := min(recent.Rows, memorySteps-1)
		if fresh {
			keep = 0
		}
		recent.Data = append(recent.Data[:copy(recent.Data, recent.Data[len(recent.Data)-keep*viewWidth:])],
			net.view(nn.Matrix{Rows: imageValues, Cols: 1, Data: g.image[:]}, cues, nil).Data...)
		recent.Rows, recent.Cols = keep+1, viewWidth
		out := net.rate(*recent, []int{recent.Rows}).Row(keep)
		for head := range moods {
			moods[head] = moods[head].plus(1.0/members, moodOf(out, head))
		}
	}
	return moods
}

// Whole judges all that was heard.
func (f *SoundFollower) Whole() Answer {
	switch {
	case f.whole.weight > 0:
		return f.scales[wholeHead].answer(0, f.whole.mean())
	case f.ear.silentSteps > 0:
		return Answer{Abstain: Silence}
	}
	return Answer{Abstain: tooShort}
}
