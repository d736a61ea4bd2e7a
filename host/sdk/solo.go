package sdk

import (
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
)

// AcceptSolo lets a model of MIDI take the audio of one voice or instrument, and returns the model. Its listeners get
// the [features.SoloNotes] as if they were played on a keyboard, at one velocity. On any other sound every output
// abstains, with the reason. A file is judged whole, and live sound by its last few seconds.
//
// The model's MIDI input must list only the host's features, and none of its options may be changeable.
func AcceptSolo(m *Model) *Model {
	midi, start := *m.Input(features.MIDI), m.Start
	m.Inputs = append(m.Inputs, Input{
		Medium: features.Audio, Features: []features.ID{features.SoloNotes, features.SoundKinds},
	})
	m.Start = func(session Session) Listener {
		if session.Medium != features.Audio {
			return start(session)
		}
		session.Medium = features.MIDI
		return &soloListener{session: session, outputs: m.Outputs, input: midi, inner: start(session)}
	}
	return m
}

var soloAbstentions = map[features.SoundKind]string{
	features.UnclearSound:    "no clear voice or instrument",
	features.PolyphonicSound: "chords or a mix, not one voice or instrument",
	features.SpeechSound:     "speech, not a tune",
	features.NoiseSound:      "noise, not a tune",
}

// soloListener plays the notes of a sound to a listener of MIDI.
type soloListener struct {
	session Session
	outputs []Output
	input   Input
	inner   Listener

	pipeline *features.Pipeline
	frame    Frame         // the inner listener's latest
	pending  []music.Event // not yet played to it
	key      uint8         // of the latest note
	summary  features.SoundSummary

	judged    bool // live, whether there has been a row of the sound's kind
	kind      features.SoundKind
	abstained float64 // the time of the latest abstention
}

func (l *soloListener) Hear(frame *Frame, answers *Answers) error {
	notes, kinds := frame.Feature(features.SoloNotes), frame.Feature(features.SoundKinds)
	l.summary.Add(kinds)
	next := 0
	addNotes := func(until float64) {
		for ; next < notes.Len() && notes.Times[next] < until; next++ {
			l.addNote(features.SoloNoteAt(notes, next))
		}
	}
	for i := 0; l.session.Live && i < kinds.Len(); i++ {
		addNotes(kinds.Times[i])
		if err := l.follow(kinds.Times[i], answers); err != nil {
			return err
		}
		l.judge(features.SoundKindAt(kinds, i), kinds.Times[i], answers)
	}
	addNotes(frame.Time + 1)
	if err := l.follow(frame.Time, answers); err != nil || !frame.End {
		return err
	}
	kind := l.summary.Kind()
	if kind == features.SoloSound {
		return l.play(frame.Time, true, answers)
	}
	if !l.session.Live && l.session.Timeline {
		l.abstain(kind, 0, SummaryOnly, answers.Add)
	}
	l.abstain(kind, 0, TimelineOnly, answers.Summarise)
	return nil
}

// addNote strikes a key at a note's first row live, and in a file at its second, whose pitch is surer.
func (l *soloListener) addNote(note features.SoloNote) {
	const velocity = 80
	if isFirst := note.Length == 0; isFirst == l.session.Live {
		l.key = uint8(note.Pitch)
		l.pending = append(l.pending, music.Event{Time: note.Start, Kind: music.NoteOn, Number: l.key, Value: velocity})
	}
	if note.Length > 0 {
		l.pending = append(l.pending, music.Event{Time: note.Start + note.Length, Kind: music.NoteOff, Number: l.key})
	}
}

// judge follows the kind of live sound. While that is no solo, the latest notes are kept in case they begin one.
func (l *soloListener) judge(kind features.SoundKind, time float64, answers *Answers) {
	changed := kind != l.kind || !l.judged
	l.kind, l.judged = kind, true
	if kind == features.SoloSound {
		return
	}
	if changed {
		l.abstained = time
		l.abstain(kind, time, SummaryOnly, answers.Add)
	}
	seconds := 1.5
	if kind == features.UnclearSound {
		seconds = 8
	}
	first := 0
	if len(l.pending) > 0 && l.pending[0].Kind == music.NoteOff { // its key may be down
		first = 1
	}
	kept := slices.DeleteFunc(l.pending[first:], func(e music.Event) bool { return e.Time < time-seconds })
	l.pending = l.pending[:first+len(kept)]
}

func (l *soloListener) abstain(kind features.SoundKind, time float64, except Scope, add func(Prediction)) {
	for _, output := range l.outputs {
		if output.Scope != except {
			add(Prediction{Output: output.ID, Time: time, Abstain: soloAbstentions[kind]})
		}
	}
}

// follow plays a live solo up to the time before which all its notes are known.
func (l *soloListener) follow(time float64, answers *Answers) error {
	if l.kind != features.SoloSound {
		return nil
	}
	return l.play(time-features.SoloNoteDelay, false, answers)
}

// play gives the inner listener the pending notes, and moves its clock on.
func (l *soloListener) play(time float64, end bool, answers *Answers) error {
	if l.pipeline == nil {
		l.pipeline = features.NewPipeline(features.Settings{})
		for _, id := range l.input.Features {
			series, err := l.pipeline.Request(id, l.input.Cadence)
			if err != nil {
				return err
			}
			l.frame.Features = append(l.frame.Features, series)
		}
	}
	if n := len(l.pending); n > 0 {
		time = max(time, l.pending[n-1].Time)
	} else if time <= l.frame.Time && !end {
		return nil
	}
	l.frame.Time, l.frame.End = max(time, l.frame.Time), end
	l.pipeline.Feed(&features.Block{Time: l.frame.Time, End: end, Events: l.pending})
	l.pending = l.pending[:0]
	given := len(answers.Timeline)
	err := l.inner.Hear(&l.frame, answers)
	for i := given; i < len(answers.Timeline); i++ { // answers about the kept notes must follow the abstention
		if p := &answers.Timeline[i]; p.Time < l.abstained {
			p.Time = l.abstained
			if p.End < p.Time {
				p.End = 0
			}
		}
	}
	return err
}
