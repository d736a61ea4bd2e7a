package live

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
)

func TestATakeIsTheLastHourSinceAResetFromItsFirstNote(t *testing.T) {
	var take Take
	key := func(time float64, kind music.EventKind, pitch uint8) {
		take.Events([]music.Event{{Time: time, Kind: kind, Number: pitch, Value: 80}})
	}
	expect := func(want string) {
		t.Helper()
		file, err := midifile.Decode(take.MIDI())
		if err != nil || len(file.Warnings) > 0 {
			t.Fatal(err, file)
		}
		var got []string
		for _, note := range file.Notes {
			got = append(got, fmt.Sprintf("%d %.1f-%.1f", note.Pitch, note.Start, note.End))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("the notes are %q, want %s", got, want)
		}
	}
	key(1, music.Control, 7)
	if !take.IsEmpty() || take.MIDI() != nil {
		t.Error("a control alone makes a take")
	}
	key(100, music.NoteOn, 60)
	key(101, music.NoteOff, 60)
	key(102, music.NoteOn, 62)
	take.Update(engine.Update{Time: 103.5})
	expect("60 0.0-1.0, 62 2.0-3.5") // a key that is down lasts until now

	key(104, music.NoteOff, 62)
	take.Reset(105)
	expect("60 0.0-1.0, 62 2.0-4.0")
	key(110, music.NoteOn, 64)
	key(111, music.NoteOff, 64)
	expect("64 0.0-1.0")

	key(100_000, music.NoteOn, 65)
	key(100_001, music.NoteOff, 65)
	expect("65 0.0-1.0")
}

func TestATakeStaysBounded(t *testing.T) {
	var take Take
	for i := range takeEvents + 2 {
		take.Events([]music.Event{{Time: float64(i) / 1000, Kind: music.EventKind(i % 2), Number: 60, Value: 80}})
	}
	if file, err := midifile.Decode(take.MIDI()); err != nil || len(file.Notes) != takeEvents/4+1 {
		t.Errorf("%d notes: %v", len(file.Notes), err)
	}
}
