package record

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gitlab.com/gomidi/midi/v2/smf"

	"github.com/tutti-midi/tutti/host/engine"
	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/internal/fake"
	"github.com/tutti-midi/tutti/host/internal/inputs"
	"github.com/tutti-midi/tutti/host/internal/ports"
	"github.com/tutti-midi/tutti/host/midifile"
	"github.com/tutti-midi/tutti/host/music"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T) (*Recorder, string) {
	path := filepath.Join(t.TempDir(), "take.mid")
	out, err := Claim(path, false)
	must(t, err)
	r, err := Create(out)
	t.Cleanup(out.Release)
	must(t, err)
	return r, path
}

// read checks that both tutti and gomidi take the file as it stands.
func read(t *testing.T, path string) *midifile.File {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	_, err = smf.ReadFrom(bytes.NewReader(data))
	must(t, err)
	file, err := midifile.Decode(data)
	must(t, err)
	if len(file.Warnings) > 0 {
		t.Fatal(file.Warnings)
	}
	return file
}

// cable returns a few messages of the kinds whose meaning depends on order or on state.
// Keys come up before a part changes: no file can tell a drum from a pitch held on the same key.
func cable(random *rand.Rand) (data []byte) {
	for range 1 + random.IntN(5) {
		channel, key, value := []byte{0, 1, 9}[random.IntN(3)], byte(58+random.IntN(6)), byte(random.IntN(128))
		data = append(data, [][]byte{
			{0x90 | channel, key, value}, {0x90 | channel, key, value}, {0x90 | channel, key, value},
			{0x80 | channel, key, 0}, {0x80 | channel, key, 0},
			{0xb0 | channel, music.Sustain, value}, {0xb0 | channel, music.Sostenuto, value},
			{0xb0 | channel, 120 + value%4, 0},
			{0xb0 | channel, 101, 0, 100, 2, 6, key},                                           // coarse tuning
			{0xb0 | channel, 123, 0, 0, 119 + value%3},                                         // a drum bank, or not
			{0xb1, 123, 0, 0xf0, 0x41, 0x10, 0x42, 0x12, 0x40, 0x12, 0x15, value & 1, 0, 0xf7}, // a GS drum part
			{0xe0 | channel, value, key}, {0xc0 | channel, value}, {0xd0 | channel, value}, {0xf8}, {0xfa},
			{0x90 | channel, 12, value}, {0x80 | channel, 12, 0}, {0xa0 | channel, 12, value}, // a key switch
			{0xb0, 101, 0, 100, 6, 6, value % 16},                                     // an MPE zone
			{0xb0 | channel, 101, 0, 100, 0, 6, 12}, {0xe0 | channel, 0, value &^ 31}, // whole semitones
		}[random.IntN(22)]...)
	}
	return data
}

// observation is what a session was given, and what its plugin made of it.
type observation struct {
	events  []music.Event
	resets  []float64
	answers [][2]float64
}

func (h *observation) listen(t *testing.T, r *Recorder) *engine.Live {
	plugin, err := engine.InProcess(fake.Plugin, nil)
	must(t, err)
	live, err := engine.New(plugin).Live(t.Context(), engine.LiveOptions{
		Medium: features.MIDI, Lockstep: true,
		OnEvents: func(events []music.Event) {
			for _, e := range events {
				r.Add(e)
				e.Drum = e.Drum && e.Kind <= music.NoteOff // it means nothing on the other kinds
				h.events = append(h.events, e)
			}
		},
		OnReset: func(time float64) {
			r.Reset(time)
			h.resets = append(h.resets, time)
		},
		OnUpdate: func(u engine.Update) {
			for _, p := range u.Timeline {
				h.answers = append(h.answers, [2]float64{p.Time, p.Value})
			}
		},
	})
	must(t, err)
	return live
}

func TestAReplayIsWhatWasHeardLive(t *testing.T) {
	for _, closed := range []bool{true, false} {
		var heard, replayed observation
		r, path := create(t)
		live, decoder, random := heard.listen(t, r), ports.NewDecoder(), rand.New(rand.NewPCG(1, 2))
		for i := range 3000 {
			live.Play(decoder.Decode(cable(random))...)
			if i%700 == 350 {
				live.Reset()
			}
			must(t, r.Flush())
		}
		live.End()
		if closed {
			must(t, r.Close(live.Time()))
		}

		read(t, path)
		piece, _, err := inputs.File(path).Replay()
		must(t, err)
		spare, _ := create(t)
		again := replayed.listen(t, spare)
		must(t, again.Replay(t.Context(), piece, 1e9))
		for i, e := range heard.events {
			if i >= len(replayed.events) || e != replayed.events[i] {
				t.Fatalf("closed %v: event %d is %+v, but the replay goes on with %+v",
					closed, i, e, replayed.events[i:min(i+1, len(replayed.events))])
			}
		}
		if len(replayed.events) != len(heard.events) || !slices.Equal(heard.resets, replayed.resets) ||
			!slices.Equal(heard.answers, replayed.answers) || len(heard.answers) < 100 {
			t.Errorf("closed %v: resets at %v and %v; %d and %d answers",
				closed, heard.resets, replayed.resets, len(heard.answers), len(replayed.answers))
		}
	}
}

func TestTheFileIsWholeAsItGrows(t *testing.T) {
	r, path := create(t)
	if file := read(t, path); len(file.Notes) != 0 {
		t.Fatal(file.Notes)
	}
	const batch = 4001
	for n := 0; r.file.used < 2*mostRoom; {
		for range batch {
			r.Add(music.Event{Time: float64(n), Kind: music.NoteOff, Number: 60})
			r.Add(music.Event{Time: float64(n), Kind: music.NoteOn, Number: 60, Value: 80})
			n++
		}
		must(t, r.Flush())
		if notes := read(t, path).Notes; len(notes) != n || notes[n-1].End != float64(n)-0.5 {
			t.Fatalf("%d notes of %d", len(notes), n)
		}
	}
	must(t, r.Close(0))
	r.file.out.Release()
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestLongSilencesAndTheLimit(t *testing.T) {
	r, path := create(t)
	for _, hour := range []float64{0, 20, 25} {
		r.Add(music.Event{Time: hour * 3600, Kind: music.NoteOn, Number: 60, Value: 80})
	}
	if err := r.Close(26 * 3600); !errors.Is(err, errFull) {
		t.Errorf("error %v", err)
	}
	if notes := read(t, path).Notes; len(notes) != 2 || notes[1].Start != 20*3600 {
		t.Error(notes)
	}
}

func TestAReplayMakesTheChangesToOptions(t *testing.T) {
	signs := func(r *Recorder, play func(*engine.Live)) (got []string) {
		plugin, err := engine.InProcess(fake.Gallery, nil)
		must(t, err)
		options := engine.LiveOptions{Medium: features.MIDI, Lockstep: true, OnUpdate: func(u engine.Update) {
			if p := engine.Find(u.Timeline, "gallery", "motto"); p != nil {
				got = append(got, fmt.Sprint(p.Time, " ", p.Label))
			}
		}}
		if r != nil {
			options.OnChange, options.OnReset = r.Change, r.Reset
		}
		live, err := engine.New(plugin).Live(t.Context(), options)
		must(t, err)
		play(live)
		return got
	}
	r, path := create(t)
	played := signs(r, func(live *engine.Live) {
		live.Feed(features.Block{Time: 1})
		must(t, live.Set("gallery", "sign", "a=b. é"))
		must(t, live.Set("gallery", "sign", "bad"))
		live.Feed(features.Block{Time: 2})
		live.Reset()
		live.Feed(features.Block{Time: 3})
	})
	must(t, r.Close(3))
	read(t, path)
	piece, _, err := inputs.File(path).Replay()
	must(t, err)
	replayed := signs(nil, func(live *engine.Live) { must(t, live.Replay(t.Context(), piece, math.Inf(1))) })
	want := []string{"1 sign: a=b. é", "2 sign: a=b. é"}
	if !slices.Equal(played, want) || !slices.Equal(replayed, want) {
		t.Errorf("played %q and replayed %q", played, replayed)
	}
}

// Windows replaces no file that is open.
func TestARecordingThatIsOpenElsewhereGrowsAndEnds(t *testing.T) {
	r, path := create(t)
	other, err := os.Open(path)
	must(t, err)
	defer other.Close()
	const notes = mostRoom / 4
	for i := range notes {
		r.Add(music.Event{Time: float64(i) / 10, Kind: music.NoteOn, Number: 60, Value: 80})
		r.Add(music.Event{Time: float64(i)/10 + 0.05, Kind: music.NoteOff, Number: 60})
	}
	must(t, r.Flush())
	before := len(read(t, path).Notes)
	must(t, r.Close(notes))
	info, err := os.Stat(path)
	must(t, err)
	if after := len(read(t, path).Notes); before != notes || after != notes || info.Size() > r.file.used+100 {
		t.Errorf("%d notes and then %d, in %d bytes", before, after, info.Size())
	}
}
