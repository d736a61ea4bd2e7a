package main

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/sdk"
	"github.com/tutti-midi/tutti/models/chord"
)

// tooLittle is the reason to abstain, for each medium.
var tooLittle = map[features.Medium]string{
	features.MIDI: "too few different notes", features.Audio: "no harmony in the sound",
}

const noChord = "no chord"

// A listener feeds a chord.Session, and is the chord.Sink that formats its results as predictions.
type listener struct {
	model   *chord.Model
	request sdk.Session
	session chord.Session
	ukulele *ukuleleOutput
	answers *sdk.Answers // to the present frame
	fixed   *music.Scale // the option key, or nil

	key    sdk.Prediction // the last that was heard
	chords int            // so far

	last    chord.Span
	seconds map[music.Chord]float64 // how long each chord has held
	pitches []int
	scale   *music.Scale // the last that was predicted
	numeral string       // likewise, or the reason for none
}

func newListener(model *chord.Model, uke *ukuleleModel, fixed *music.Scale, request sdk.Session) *listener {
	l := &listener{
		model: model, request: request, ukulele: uke.newOutput(), fixed: fixed, seconds: map[music.Chord]float64{},
	}
	l.session = model.NewSession(request.Medium, request.Live, l)
	return l
}

func (l *listener) Hear(frame *sdk.Frame, answers *sdk.Answers) error {
	l.answers = answers
	l.session.Push(frame.Features, frame.Time, frame.End)
	if frame.End {
		l.count(frame.Time)
		l.summarise()
	}
	return nil
}

// count adds the time of the last chord, which ends at the given time if it has no end of its own.
func (l *listener) count(time float64) {
	if seconds := cmp.Or(l.last.End, time) - l.last.Start; seconds > 0 && l.last.Chord.Quality != music.NoChord {
		l.seconds[l.last.Chord] += seconds
	}
}

func (l *listener) Chord(span chord.Span) {
	l.count(span.Start)
	l.last = span
	l.chords++
	if !l.request.Timeline {
		return
	}
	if l.fixed != nil {
		span.Key, span.Scale, span.HasScale = l.fixed.Key(), *l.fixed, true
		if l.chords == 1 {
			l.addKey(span.Start)
		}
	}
	l.pitches = l.pitches[:0]
	for pitch := range span.Pitches.All() {
		l.pitches = append(l.pitches, int(pitch))
	}
	p := sdk.Prediction{Output: chord.ChordOutput, Time: span.Start, End: span.End, Abstain: noChord}
	if span.Chord.Quality != music.NoChord {
		p.Label, p.Display = span.Chord.String(), chord.Display(span.Chord, span.Key)
		p.Pitches, p.Abstain = l.pitches, ""
	}
	for _, name := range span.Names() {
		addName(&p, name, name.Chord.DisplayBeside(span.Chord, span.Key))
	}
	l.answers.Add(p)
	if chord.IsInterval(span.Chord) {
		span.Chord = music.Chord{}
	}
	l.addScale(&span)
	l.addNumeral(&span)
	l.ukulele.add(span.Chord, span.Start, span.End, l.answers)
}

func addName(p *sdk.Prediction, name chord.Name, display string) {
	p.Labels, p.Names = append(p.Labels, name.Chord.String()), append(p.Names, display)
	p.Probabilities = append(p.Probabilities, name.Probability)
}

// addScale predicts the scale when it has changed.
func (l *listener) addScale(span *chord.Span) {
	if span.HasScale && span.Chord.Quality != music.NoChord && (l.scale == nil || *l.scale != span.Scale) {
		l.scale = new(span.Scale)
		p := scalePrediction(span.Scale)
		p.Time = span.Start
		l.answers.Add(p)
	}
}

func scalePrediction(scale music.Scale) sdk.Prediction {
	return sdk.Prediction{Output: scaleOutput, Label: scale.String(), Display: scale.Display()}
}

// addNumeral predicts the numeral of each chord of a file, and live when it has changed.
func (l *listener) addNumeral(span *chord.Span) {
	p := sdk.Prediction{Output: numeralOutput, Time: span.Start, End: span.End}
	switch {
	case span.Chord.Quality == music.NoChord:
		p.Abstain = noChord
	case !span.HasScale:
		p.Abstain = "no key"
	default:
		p.Label = span.Scale.Numeral(span.Chord)
	}
	if answer := p.Label + p.Abstain; answer != l.numeral || span.End != 0 {
		l.numeral = answer
		l.answers.Add(p)
	}
}

func (l *listener) Key(time float64, probabilities *chord.KeyProbabilities) {
	l.key.Probabilities = append(l.key.Probabilities[:0], probabilities[:]...)
	if l.request.Timeline && l.fixed == nil {
		l.addKey(time)
	}
}

// addKey predicts the fixed key, or else the last that was heard.
func (l *listener) addKey(time float64) {
	l.key.Time = max(l.key.Time, time)
	p := sdk.Prediction{Output: chord.KeyOutput, Time: l.key.Time, Probabilities: l.key.Probabilities}
	if l.fixed != nil {
		p.Probabilities, p.Remark = certain(l.fixed.Key())[:], keyIsFixed
	} else if p.Probabilities == nil {
		p.Abstain = tooLittle[l.request.Medium]
	}
	l.answers.Add(p)
}

func (l *listener) summarise() {
	shares := sdk.Prediction{Output: chord.ChordOutput, Abstain: tooLittle[l.request.Medium]}
	key := sdk.Prediction{Output: chord.KeyOutput, Abstain: shares.Abstain}
	scale := sdk.Prediction{Output: scaleOutput, Abstain: shares.Abstain}
	keys, known := l.session.MainKey()
	if l.fixed != nil {
		keys = *certain(l.fixed.Key())
		key.Probabilities, key.Abstain, key.Remark, scale = keys[:], "", keyIsFixed, scalePrediction(*l.fixed)
	} else if known {
		key.Probabilities, key.Abstain = keys[:], ""
		scale = scalePrediction(l.session.MainScale(keys.Best()))
	}
	if len(l.seconds) > 0 {
		shares = l.shares(keys.Best())
	}
	l.answers.Summarise(shares)
	l.answers.Summarise(key)
	if l.model.HasKeyFinder() {
		l.answers.Summarise(scale)
	}
}

// shares gives each chord's share of the time that had a chord, greatest first.
func (l *listener) shares(key music.Key) sdk.Prediction {
	chords := slices.SortedFunc(maps.Keys(l.seconds), func(a, b music.Chord) int {
		return cmp.Or(cmp.Compare(l.seconds[b], l.seconds[a]), cmp.Compare(a.Root, b.Root),
			cmp.Compare(a.Quality, b.Quality), cmp.Compare(a.Bass, b.Bass))
	})
	total := 0.0
	for _, c := range chords {
		total += l.seconds[c]
	}
	p := sdk.Prediction{Output: chord.ChordOutput}
	for _, c := range chords {
		addName(&p, chord.Name{Chord: c, Probability: float32(l.seconds[c] / total)}, chord.Display(c, key))
	}
	p.Label, p.Display = p.Labels[0], p.Names[0]
	return p
}
