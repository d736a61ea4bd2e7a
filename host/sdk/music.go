package sdk

import (
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
)

// MusicOnly makes a model of audio abstain on speech, noise and animals, and returns the model. The summary is judged
// by the whole piece, and the timeline by each stretch of it. Live, answers begin after about a second of music.
func MusicOnly(m *Model) *Model {
	input, start := m.Input(features.Audio), m.Start
	if !slices.Contains(input.Features, features.SoundKinds) {
		input.Features = append(slices.Clone(input.Features), features.SoundKinds)
	}
	m.Start = func(session Session) Listener {
		if session.Medium != features.Audio {
			return start(session)
		}
		return &musicListener{
			session: session, outputs: m.Outputs, inner: start(session), changes: []float64{0},
			withheld: map[string]Prediction{}, latest: map[string]float64{}, silenced: map[string]bool{},
		}
	}
	return m
}

// A MusicHearer is a [Listener] that can overrule [MusicOnly], for music that the host does not know as such.
type MusicHearer interface {
	// HearsMusic is asked after each frame of live sound, and after the last of a file. There it holds for the
	// summary and for all the answers of that frame.
	HearsMusic() bool
}

var musicAbstentions = map[features.SoundKind]string{
	features.UnclearSound: "too little sound",
	features.SpeechSound:  "speech, not music",
	features.NoiseSound:   "noise, not music",
}

// musicListener passes on the answers of another for the stretches that are music.
type musicListener struct {
	session  Session
	outputs  []Output
	inner    Listener
	detector features.MusicDetector

	changes  []float64             // when each stretch began; those of music have odd numbers
	pending  []Prediction          // of a file, for the time that is not yet settled
	withheld map[string]Prediction // each output's latest, if it was not passed on
	latest   map[string]float64    // the time of each output's latest prediction that was
	silenced map[string]bool       // whether that was our own abstention
}

func (l *musicListener) Hear(frame *Frame, answers *Answers) error {
	if err := l.inner.Hear(frame, answers); err != nil {
		return err
	}
	l.pending, answers.Timeline = append(l.pending, answers.Timeline...), answers.Timeline[:0]
	hearer, ok := l.inner.(MusicHearer)
	overruled := ok && (l.session.Live || frame.End) && hearer.HearsMusic()
	kinds := frame.Feature(features.SoundKinds)
	for i := range kinds.Len() {
		l.passLive(kinds.Times[i], answers)
		l.detector.Add(kinds, i)
		if isMusic := l.detector.IsMusic || overruled; isMusic != (len(l.changes)%2 == 0) {
			l.changes = append(l.changes, l.detector.Since)
		}
		l.followLive(kinds.Times[i], answers)
	}
	l.passLive(math.Inf(1), answers)
	if frame.End && len(l.changes) == 1 && l.detector.MostlyMusic() { // too short for the test
		l.changes = append(l.changes, 0)
		l.followLive(frame.Time, answers)
	}
	if !l.session.Live {
		if overruled {
			l.changes = []float64{0, 0}
		}
		l.passSettled(frame.End, answers)
	}
	if frame.End && !l.detector.MostlyMusic() && !overruled {
		answers.Summary = answers.Summary[:0]
		for _, output := range l.outputs {
			if output.Scope != TimelineOnly {
				answers.Summarise(Prediction{Output: output.ID, Abstain: musicAbstentions[l.detector.Other()]})
			}
		}
	}
	return nil
}

// Change passes an option on. Its answers wait for the next frame if there is no music.
func (l *musicListener) Change(change Change, answers *Answers) error {
	changer, ok := l.inner.(Changer)
	if !ok {
		return errNoChanger
	}
	given := len(answers.Timeline)
	err := changer.Change(change, answers)
	if !l.detector.IsMusic {
		l.pending, answers.Timeline = append(l.pending, answers.Timeline[given:]...), answers.Timeline[:given]
	}
	return err
}

// passLive judges live answers before a time by the present state.
func (l *musicListener) passLive(until float64, answers *Answers) {
	l.pending = slices.DeleteFunc(l.pending, func(p Prediction) bool {
		if !l.session.Live || p.Time >= until {
			return false
		}
		l.withheld[p.Output] = p
		if len(l.changes)%2 == 0 {
			l.pass(p, answers)
		}
		return true
	})
}

// followLive abstains while live sound is no music. When music begins, each output's latest answer is given.
func (l *musicListener) followLive(time float64, answers *Answers) {
	if !l.session.Live {
		return
	}
	isMusic := len(l.changes)%2 == 0
	for _, output := range l.outputs {
		p, found := l.withheld[output.ID]
		_, answered := l.latest[output.ID]
		isDetail := output.Scope == TimelineOnly && output.Hint != nil && output.Hint.Show == Detail
		switch {
		case output.Scope == SummaryOnly, isDetail && !found && !answered:
		case !isMusic && (l.detector.Settled > 0 || len(l.changes) > 1):
			l.abstain(output.ID, time, answers)
		case isMusic && found && output.Scope != TimelineOnly:
			p.Time = time
			l.pass(p, answers)
		}
	}
}

// passSettled judges a file's answers by the stretch in which each lies. One that holds on into the next stretch of
// music is given there.
func (l *musicListener) passSettled(end bool, answers *Answers) {
	settled := l.detector.Settled
	if end {
		settled = math.Inf(1)
	}
	l.pending = slices.DeleteFunc(l.pending, func(p Prediction) bool {
		if p.Time < settled {
			l.catchUp(p.Output, p.Time, answers)
			l.withheld[p.Output] = p
			if l.stretchAt(p.Time)%2 == 1 {
				l.pass(p, answers)
			} else {
				l.abstain(p.Output, p.Time, answers)
			}
		}
		return p.Time < settled
	})
	for _, output := range l.outputs {
		if _, answered := l.latest[output.ID]; end && answered {
			l.catchUp(output.ID, settled, answers)
		}
	}
}

func (l *musicListener) stretchAt(time float64) int {
	i, _ := slices.BinarySearch(l.changes, math.Nextafter(time, math.Inf(1)))
	return i - 1
}

// catchUp applies to an output the changes of stretch since its latest prediction, up to a time.
func (l *musicListener) catchUp(id string, time float64, answers *Answers) {
	holds := !slices.ContainsFunc(l.outputs, func(o Output) bool { return o.ID == id && o.Scope == TimelineOnly })
	for i := l.stretchAt(l.latest[id]) + 1; i <= l.stretchAt(time) && i < len(l.changes); i++ {
		p, found := l.withheld[id]
		if i%2 == 0 {
			l.abstain(id, l.changes[i], answers)
		} else if found && holds && p.Time < l.changes[i] && (p.End == 0 || p.End > l.changes[i]) {
			p.Time = l.changes[i]
			l.pass(p, answers)
		}
	}
}

func (l *musicListener) pass(p Prediction, answers *Answers) {
	delete(l.withheld, p.Output)
	p.Time = max(p.Time, l.latest[p.Output])
	if p.End == 0 || p.End > p.Time {
		l.latest[p.Output], l.silenced[p.Output] = p.Time, false
		answers.Add(p)
	}
}

func (l *musicListener) abstain(id string, time float64, answers *Answers) {
	if !l.silenced[id] {
		l.latest[id], l.silenced[id] = max(time, l.latest[id]), true
		answers.Add(Prediction{Output: id, Time: l.latest[id], Abstain: musicAbstentions[l.detector.Other()]})
	}
}
