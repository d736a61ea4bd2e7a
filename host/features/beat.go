package features

import (
	"math"

	"github.com/tutti-midi/tutti/host/music"
)

// Beat gives the beats and the tempo. Read its rows with [BeatAt].
const Beat ID = "beat@1"

var beatFeature = Feature{
	ID:     Beat,
	Medium: MIDI,
	Doc: "A row for each beat: from MIDI clock while it runs (source 2), else at the tempo that the user gave, counted " +
		"from the first note (1), else tracked from the playing, drums included (0). A tracked beat is told once what " +
		"follows has borne it out: it fell ago seconds before its row. Confidence is 1 for a steady beat, 0 for none.",
	Columns: []string{"ago", "bpm", "confidence", "source"},
	stream:  newBeatKeeper,
}

// BeatSource says where a beat came from.
type BeatSource uint8

// The sources of beats, from the last resort to the first choice.
const (
	FromPlaying BeatSource = iota
	FromSettings
	FromClock
)

// Pulse is a row of [Beat].
type Pulse struct {
	Time       float64 // when the beat fell, which may be before its row
	BPM        float64
	Confidence float64 // 0 to 1
	Source     BeatSource
}

// BeatAt decodes row i of [Beat].
func BeatAt(s *Series, i int) Pulse {
	row := s.Row(i)
	return Pulse{Time: s.Times[i] - float64(row[0]), BPM: float64(row[1]), Confidence: float64(row[2]), Source: BeatSource(row[3])}
}

const (
	pulsesPerBeat = 24
	clockTimeout  = 0.5  // seconds without a pulse after which the clock is gone
	fastestBPM    = 1000 // that the user can set
)

// beatKeeper chooses among the three sources.
type beatKeeper struct {
	out     *Series
	clock   midiClock
	tracker *beatTracker // nil if the user gave a tempo
	told    float64      // when the last beat fell

	period, first float64 // of the user's tempo; first is the first note's time
	count         int
}

func newBeatKeeper(settings Settings) extractor {
	k := &beatKeeper{told: math.Inf(-1), first: math.Inf(1)}
	if settings.BPM > 0 {
		k.period = 60 / min(settings.BPM, fastestBPM)
	} else {
		k.tracker = &beatTracker{onsets: onsets{due: math.Inf(1)}, tell: k.tell}
	}
	return k
}

func (k *beatKeeper) extract(block *Block, _ []*Series, out *Series) {
	k.out = out
	for i := range block.Events {
		e := &block.Events[i]
		k.advance(e.Time)
		switch {
		case e.Kind >= music.Clock:
			if pulse, ok := k.clock.hear(e); ok {
				k.tell(e.Time, pulse)
			}
		case k.tracker != nil:
			k.tracker.hear(e)
		case e.Kind == music.NoteOn:
			k.first = min(k.first, e.Time)
		}
	}
	k.advance(math.Nextafter(block.Time, math.Inf(1)))
	if block.End && k.tracker != nil {
		k.tracker.finish(block.Time)
	}
}

// advance gives the rows that are due before a time.
func (k *beatKeeper) advance(time float64) {
	if k.tracker != nil {
		k.tracker.advance(time)
		return
	}
	for ; k.first+float64(k.count)*k.period < time; k.count++ {
		due := k.first + float64(k.count)*k.period
		k.tell(due, Pulse{Time: due, BPM: 60 / k.period, Confidence: 1, Source: FromSettings})
	}
}

// tell adds a row, unless the clock overrules the beat or it repeats the last one.
func (k *beatKeeper) tell(now float64, p Pulse) {
	if p.Source != FromClock && (k.clock.runs(now) || p.Time < k.told+30/p.BPM) {
		return
	}
	k.told = p.Time
	k.out.add(now, float32(now-p.Time), float32(p.BPM), float32(p.Confidence), float32(p.Source))
}

// midiClock counts pulses. It runs from the first one, so a start is optional.
type midiClock struct {
	times    [pulsesPerBeat + 1]float64 // of the latest pulses, as a ring
	heard    int                        // pulses since the last break
	position int                        // pulses into the song
	stopped  bool
	beatAt   float64
	owed     bool // the beat at beatAt waits for a second pulse to give its tempo
}

func (c *midiClock) back(pulses int) float64 { return c.times[(c.heard-1-pulses)%len(c.times)] }

func (c *midiClock) ticking(time float64) bool { return c.heard > 0 && time-c.back(0) < clockTimeout }

func (c *midiClock) runs(time float64) bool { return !c.stopped && c.ticking(time) }

func (c *midiClock) hear(e *music.Event) (beat Pulse, ok bool) {
	if e.Kind != music.Clock {
		c.stopped = e.Kind == music.ClockStop
		if e.Kind == music.ClockStart {
			c.position = 0
		}
		return Pulse{}, false
	}
	if !c.ticking(e.Time) {
		c.heard, c.owed = 0, false
	}
	c.times[c.heard%len(c.times)] = e.Time
	c.heard++
	if c.stopped {
		return Pulse{}, false
	}
	if c.position%pulsesPerBeat == 0 {
		c.beatAt, c.owed = e.Time, true
	}
	c.position++
	pulses := min(c.heard-1, pulsesPerBeat)
	seconds := e.Time - c.back(pulses)
	if !c.owed || seconds == 0 {
		return Pulse{}, false
	}
	c.owed = false
	return Pulse{Time: c.beatAt, BPM: 60 * float64(pulses) / pulsesPerBeat / seconds, Confidence: 1, Source: FromClock}, true
}
