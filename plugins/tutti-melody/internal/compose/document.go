package compose

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/host/receiver"
	"github.com/tutti-midi/tutti/models/melody"
)

// A Document is the MIDI file into which a tune is written.
type Document struct {
	Metre   music.Metre
	Opening *Opening // nil for a new tune

	file        midifile.File
	voice       music.Note // has the new notes' velocity, channel and track
	barLine     float64
	stepSeconds float64
}

// NewDocument returns an empty document, with a tempo in quarter notes a minute.
func NewDocument(metre music.Metre, bpm float64) *Document {
	grid := music.Grid{Tempos: []music.Tempo{{QuarterSeconds: 60 / bpm}}, Metres: []music.Metre{metre}}
	return &Document{
		Metre: metre, file: midifile.File{Grid: grid}, stepSeconds: 15 / bpm,
		voice: music.Note{Velocity: 80, Track: 1}, // sequencers take the first track's name for the title
	}
}

// Continue returns a document that holds a file, for new notes after a version of its melody line.
// They keep to its bars if its own notes do. A zero metre or tempo stands for the file's.
func Continue(file *midifile.File, version features.ID, metre music.Metre, bpm float64) (*Document, error) {
	line, err := melody.Line(file, version)
	if err != nil {
		return nil, err
	}
	if len(line) == 0 {
		return nil, errors.New("it has no melody to continue")
	}
	block := features.Block{Events: file.Events(), Grid: &file.Grid}
	series, err := features.Extract(block, features.Grid, features.Beat)
	if err != nil {
		return nil, err
	}
	d := &Document{file: *file, voice: keyOf(line[len(line)-1], file.Notes)}
	gridded, beats := series[0].Len() > 0 || len(line) < 8, series[1]
	if !gridded && bpm == 0 && beats.Len() > 0 {
		bpm = features.BeatAt(beats, beats.Len()-1).BPM
	}
	pickup := d.layOutBars(metre, bpm, gridded)
	d.Opening = &Opening{Notes: line, StepSeconds: d.stepSeconds, BarLine: d.barLine, Pickup: pickup}
	return d, nil
}

// keyOf returns the note of a file that a melody's note came from. A held bend may have delayed that, or moved it to
// another pitch, so this is the nearest in pitch of the notes that are down, and the latest among equals.
func keyOf(note melody.Note, notes []music.Note) music.Note {
	key, nearest := music.Note{Start: note.Time, End: note.Time, Velocity: 80}, math.Inf(1)
	for _, n := range notes {
		distance := math.Abs(float64(n.Pitch) - float64(note.Pitch))
		if !n.Drum && n.Start <= note.Time && note.Time <= n.End && distance <= nearest {
			key, nearest = n, distance
		}
	}
	return key
}

// layOutBars lays out the bars after the last note, and returns the steps left before the first.
func (d *Document) layOutBars(metre music.Metre, bpm float64, gridded bool) (pickup int) {
	grid, last := &d.file.Grid, d.voice.Start
	grid.Tempos = slices.DeleteFunc(slices.Clone(grid.Tempos), func(t music.Tempo) bool { return t.Time > last })
	grid.Metres = slices.DeleteFunc(slices.Clone(grid.Metres), func(m music.Metre) bool { return m.Time > last })
	tempo, written := grid.TempoAt(last), grid.MetreAt(math.Inf(1))
	if !supported(written) {
		written = CommonTime
	}
	old := music.Metre{Beats: written.Beats, Unit: written.Unit}
	d.Metre, d.stepSeconds = cmp.Or(metre, old), tempo.QuarterSeconds/4

	stepAt := func(time float64) float64 { return 4 * (grid.QuarterAt(time) - written.Quarter) }
	start := max(int(math.Ceil(stepAt(d.voice.End)-0.25)), int(math.Round(stepAt(last)))+1)
	if length := start - int(math.Round(stepAt(last))); length > 2 && start%2 != 0 {
		start++ // a note is often released a little early
	}
	pickup = (barSteps(old) - start%barSteps(old)) % barSteps(old)
	quarter := written.Quarter + float64(start+pickup)/4
	d.barLine = tempo.Time + (quarter-tempo.Quarter)*tempo.QuarterSeconds
	if !gridded { // the file's bars mean nothing, so one is stretched to end with the note
		quarter, pickup = max(quarter, tempo.Quarter+1), 0
		d.barLine = max(d.voice.End, d.voice.Start+d.stepSeconds)
		grid.Tempos[len(grid.Tempos)-1].QuarterSeconds = (d.barLine - tempo.Time) / (quarter - tempo.Quarter)
	}
	if bpm > 0 || d.Metre != old {
		pickup, d.stepSeconds = 0, 15/cmp.Or(bpm, 60/tempo.QuarterSeconds)
	}
	grid.Tempos = append(grid.Tempos, music.Tempo{Time: d.barLine, Quarter: quarter, QuarterSeconds: 4 * d.stepSeconds})
	grid.Metres = append(grid.Metres,
		music.Metre{Time: d.barLine, Quarter: quarter, Beats: d.Metre.Beats, Unit: d.Metre.Unit})
	return pickup
}

// Write writes the document with the tune in it, and the plan's chords on a track of their own.
func (d *Document) Write(w io.Writer, plan *Plan, tune []Note) error {
	var notes []music.Note
	add := func(voice music.Note, n Note) {
		voice.Start = d.barLine + float64(n.Start)*d.stepSeconds
		voice.End, voice.Pitch = voice.Start+float64(n.Length)*d.stepSeconds, n.Pitch
		notes = append(notes, voice)
	}
	for _, note := range tune {
		add(d.voice, note)
	}
	backing := music.Note{
		Velocity: max(d.voice.Velocity/4*3, 1), Track: d.freeTrack(), Channel: d.freeChannel(),
	}
	labels := d.labels(plan)
	lowest := max(int(plan.Low)-13, 0)
	for step := 0; step < plan.Bars*plan.BarSteps() && len(plan.Chords) > 0; {
		chord, end := plan.ChordAt(step)
		labels.Markers = append(labels.Markers,
			midifile.Marker{Time: d.barLine + float64(step)*d.stepSeconds, Text: chord.Display(plan.Key)})
		hold := func(class music.PitchClass, from int) {
			add(backing, Note{step, end - step, music.Pitch(from + class.Above(music.Pitch(from).Class()))})
		}
		for class := range chordTones(chord).All() {
			hold(class, lowest)
		}
		if chord.Bass != 0 {
			hold(chord.BassClass(), max(lowest-12, 0))
		}
		step = end
	}
	if len(plan.Chords) > 0 {
		labels.Tracks = append(labels.Tracks, music.TrackName{Track: backing.Track, Name: "Chords"})
	}
	return midifile.WriteLabelled(w, join(d.file.Events(), music.Events(notes, nil)), &d.file.Grid, labels)
}

// labels returns the key signature, and names for the file's tracks: their own, or "Melody" for the tune's.
func (d *Document) labels(plan *Plan) midifile.Labels {
	tracks := slices.Clone(d.file.Text.Tracks)
	if !slices.ContainsFunc(tracks, func(t music.TrackName) bool { return t.Track == d.voice.Track && t.Name != "" }) {
		tracks = append(tracks, music.TrackName{Track: d.voice.Track, Name: "Melody"})
	}
	return midifile.Labels{Tracks: tracks, Keys: []midifile.KeySignature{signature(plan.Scale())}}
}

// signature is that of the major key with a mode's notes, so that D dorian has no flat. Other scales have their key's.
func signature(scale music.Scale) midifile.KeySignature {
	key := scale.Key()
	s := midifile.KeySignature{Sharps: key.Sharps(), Minor: key.Minor}
	for _, sharps := range []int{s.Sharps - 1, s.Sharps + 1} {
		if (music.Key{Tonic: music.PitchClass(0).Add(7 * sharps)}).Scale().Classes() == scale.Classes() {
			s.Sharps = sharps
		}
	}
	return s
}

// freeTrack returns the first track after all of the file's and the tune's.
func (d *Document) freeTrack() uint16 {
	last := d.voice.Track
	for _, e := range d.file.Events() {
		last = max(last, e.Track)
	}
	for _, t := range d.file.Text.Tracks {
		last = max(last, t.Track)
	}
	return last + 1
}

// freeChannel returns a pitched channel that the file leaves alone, or failing that the one after the tune's.
func (d *Document) freeChannel() uint8 {
	used := receiver.Channels(1<<9 | 1<<d.voice.Channel)
	for _, e := range d.file.Events() {
		used |= 1 << e.Channel
	}
	for channel := range (^used).All() {
		return channel
	}
	return (d.voice.Channel + 1) % 9
}

// join adds new notes to a file's events. The bends that would move them are centred as they begin, and stay so.
func join(old, added []music.Event) (events []music.Event) {
	if len(added) == 0 {
		return old
	}
	var state receiver.Receiver
	for ; len(old) > 0 && old[0].Time < added[0].Time; old = old[1:] {
		events = append(events, old[0])
		if old[0].Kind == music.Control {
			state.Control(nil, old[0])
		} else {
			state.Pass(nil, old[0])
		}
	}
	var centred receiver.Channels
	for _, e := range added {
		for _, e.Channel = range []uint8{e.Channel, state.Manager(e.Channel)} {
			events = state.CentreBend(events, e)
			centred |= 1 << e.Channel
		}
	}
	old = slices.DeleteFunc(old, func(e music.Event) bool { return e.Kind == music.Bend && centred.Has(e.Channel) })
	return slices.Concat(events, old, added)
}
