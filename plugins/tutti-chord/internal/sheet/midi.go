package sheet

import (
	"bytes"
	"math"

	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
)

const (
	lowestBass, lowestVoice music.Pitch = 36, 55
	velocity                            = 72
	chordTrack                          = 1
)

// midi writes the chords as they sound, at the piece's own times, with a marker for each.
func (s *Sheet) midi() ([]byte, error) {
	labels := midifile.Labels{Tracks: []music.TrackName{{Name: s.title()}, {Track: chordTrack, Name: "Chords"}}}
	if key := s.key(s.Transpose); s.Key != nil {
		labels.Keys = []midifile.KeySignature{{Sharps: key.Sharps(), Minor: key.Minor}}
	}
	grid, firstBeat := s.grid()
	var notes []music.Note
	for i, change := range s.Changes() {
		rests := change.Chord.Quality == music.NoChord
		if change.Start <= firstBeat {
			change.Start = 0
		}
		if change.End <= change.Start || rests && i == 0 {
			continue
		}
		labels.Markers = append(labels.Markers,
			midifile.Marker{Time: change.Start, Text: s.symbol(change.Chord, s.Transpose)})
		hold := func(class music.PitchClass, lowest music.Pitch) {
			notes = append(notes, music.Note{
				Start: change.Start, End: change.End, Pitch: lowest + music.Pitch(class.Above(lowest.Class())),
				Velocity: velocity, Track: chordTrack,
			})
		}
		if chord := moved(change.Chord, s.Transpose); !rests {
			hold(chord.BassClass(), lowestBass)
			for class := range chord.Classes().All() {
				hold(class, lowestVoice)
			}
		}
	}
	var file bytes.Buffer
	err := midifile.WriteLabelled(&file, music.Events(notes, nil), grid, labels)
	return file.Bytes(), err
}

// grid returns tempos and time signatures that put a sequencer's bars on the chart's. The time before a bar that no
// bar covers is filled with whole beats. If it is under half a beat, the bar's first beat takes it in; at the start of
// the piece, that beat's own time is then returned too.
func (s *Sheet) grid() (grid *music.Grid, firstBeat float64) {
	const tolerance = 0.0002 // seconds; under half a tick
	grid = &music.Grid{}
	now := 0.0
	setMetre := func(m music.Metre) {
		if n := len(grid.Metres); n == 0 || grid.Metres[n-1].Beats != m.Beats || grid.Metres[n-1].Unit != m.Unit {
			m.Time = now
			grid.Metres = append(grid.Metres, m)
		}
	}
	advance := func(until, quarters float64) {
		until = min(max(until, now+0.05*quarters), now+16*quarters) // the tempos that a file can hold
		n := len(grid.Tempos)
		if n == 0 || math.Abs(now+quarters*grid.Tempos[n-1].QuarterSeconds-until) > tolerance {
			grid.Tempos, n = append(grid.Tempos, music.Tempo{Time: now, QuarterSeconds: (until - now) / quarters}), n+1
		}
		now += quarters * grid.Tempos[n-1].QuarterSeconds
	}
	for _, bar := range s.Bars {
		if bar.Free() || bar.Pickup {
			continue
		}
		first := bar.Slots[0]
		beat := first.End - first.Start
		if first.Start < now-beat/2 { // the piece starts within it
			continue
		}
		pulse, quarters := bar.Metre.Pulse()
		gap := int(math.Round((first.Start - now) / beat))
		if gap == 0 && now == 0 {
			firstBeat = first.Start
		}
		if odd := gap % pulse; odd > 0 {
			setMetre(music.Metre{Beats: bar.Metre.Beats / pulse * odd, Unit: bar.Metre.Unit})
			advance(now+(first.Start-now)*float64(odd)/float64(gap), float64(odd)*quarters)
			gap -= odd
		}
		setMetre(bar.Metre)
		if gap > 0 {
			advance(first.Start, float64(gap)*quarters)
		}
		for _, slot := range bar.Slots {
			advance(slot.End, float64(pulse)*quarters/float64(len(bar.Slots)))
		}
	}
	return grid, firstBeat
}
