package train

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/tutti-midi/tutti/host/music"
	"github.com/tutti-midi/tutti/models/augment"
	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/rhythm/internal/decode"
	"github.com/tutti-midi/tutti/models/rhythm/internal/inputs"
	"github.com/tutti-midi/tutti/models/rhythm/internal/network"
)

// A passage is a stretch of a piece, which can be changed freely.
type passage struct {
	notes   []music.Note
	pedal   []music.Event
	beats   []label
	written []float64      // after jitter, each note's time before it, by the note's Track
	sounds  []inputs.Sound // of audio, by each note's Track
	free    bool           // it has no pulse

	knowsMetre bool // the beats say whether they are compound
}

// maxPassageNotes keeps a note's number within its Track.
const maxPassageNotes = math.MaxUint16

// cut copies so many onsets, from a note on.
func (p *Piece) cut(first, onsets int) *passage {
	var onset music.Onset
	end := first
	for ; end < min(len(p.notes), first+maxPassageNotes); end++ {
		if onset.Add(p.notes[end].Start, music.ChordWindow) {
			if onsets == 0 {
				break
			}
			onsets--
		}
	}
	from, until := p.notes[first].Start, p.notes[end-1].Start
	pedalAt := func(time float64) int {
		return sort.Search(len(p.pedal), func(i int) bool { return p.pedal[i].Time >= time })
	}
	s := &passage{
		knowsMetre: p.knowsMetre(), free: p.free,

		notes: slices.Clone(p.notes[first:end]),
		pedal: slices.Clone(p.pedal[pedalAt(from):pedalAt(until)]),
		beats: slices.Clone(p.beats[max(beatAt(p.beats, from+0.05), 0):min(beatAt(p.beats, until)+2, len(p.beats))]),
	}
	if p.sounds != nil {
		s.sounds = slices.Clone(p.sounds[first:end])
		for i := range s.notes {
			s.notes[i].Track = uint16(i)
		}
	}
	return s
}

// draw cuts a random passage and augments it.
func (p *Piece) draw(onsets int, rng *rand.Rand) *passage {
	first := 0
	if rng.Float64() > 0.15 {
		first = rng.IntN(max(len(p.notes)-onsets, 1))
		for first > 0 && p.notes[first].Start-p.notes[first-1].Start < 0.01 {
			first--
		}
	}
	s := p.cut(first, onsets)
	if s.sounds != nil {
		s.varySound(rng)
		return s
	}
	if !p.performed() && p.listed && rng.Float64() < 0.14 {
		s.makeTriple(3 + rng.IntN(2))
	}
	if rng.Float64() < 0.35 {
		s.dropParts(rng)
	}
	if rng.Float64() < 0.15 {
		s.notes = augment.DropNotes(s.notes, augment.Uniform(rng, 0, 0.2), rng)
	}
	augment.Transpose(s.notes, rng.IntN(13)-6)
	if rng.Float64() < 0.6 {
		augment.Dynamics{
			Flat: rng.Float64() < 0.25, Offset: augment.Uniform(rng, -20, 20),
			Noise: max(augment.Uniform(rng, -3, 9), 0),
		}.Apply(s.notes, rng)
	}
	if rng.Float64() < 0.3 {
		s.pedal = nil
	}
	s.retime(augment.Timing{Stretch: p.stretch(s, rng)}, nil)
	rubato := 0.25
	if !p.listed || p.Item.Get("kind") == "score" {
		rubato = 0.65
	}
	switch {
	case p.performed():
	case rng.Float64() < rubato:
		s.humanise(rng.Float64(), rng)
	case rng.Float64() < 0.6:
		s.humanise(0.1*rng.Float64(), rng)
	}
	if rng.Float64() < 0.06 {
		s.changeTempo(rng)
	}
	return s
}

// stretch draws a factor for a passage's times. A score's own tempo is often a placeholder, so it varies more.
func (p *Piece) stretch(s *passage, rng *rand.Rand) float64 {
	if p.listed || len(s.beats) < 2 {
		return math.Exp(augment.Uniform(rng, -0.2, 0.2))
	}
	var onset music.Onset
	onsets := 0.0
	for _, n := range s.notes {
		if onset.Add(n.Start, music.ChordWindow) {
			onsets++
		}
	}
	seconds := s.beats[len(s.beats)-1].time - s.beats[0].time
	beat, gap := seconds/float64(len(s.beats)-1), seconds/onsets
	return min(max(math.Exp(augment.Uniform(rng, -0.45, 0.35)), 0.12/gap, 0.3/beat), 1.6/beat)
}

// makeTriple cuts a beat out of each bar of four, since few bands in the data play in three.
func (s *passage) makeTriple(position int) {
	var starts, lengths []float64 // of the cuts
	var beats []label
	for i, b := range s.beats {
		if b.beats == 4 && b.position == position && i > 0 && i+1 < len(s.beats) {
			starts, lengths = append(starts, b.time-onBeat), append(lengths, s.beats[i+1].time-b.time)
			continue
		}
		if b.beats == 4 {
			b.position, b.beats = min(b.position, 3), 3
		}
		beats = append(beats, b)
	}
	move := func(time float64) float64 {
		moved := time
		for i := 0; i < len(starts) && starts[i] < time; i++ {
			moved -= min(time-starts[i], lengths[i])
		}
		return moved
	}
	var notes []music.Note
	for _, n := range s.notes {
		if i := sort.SearchFloat64s(starts, n.Start) - 1; i < 0 || n.Start >= starts[i]+lengths[i] {
			n.Start, n.End = move(n.Start), move(n.End)
			notes = append(notes, n)
		}
	}
	if len(notes) >= 24 {
		s.notes, s.beats = notes, beats
		s.moveMarks(move)
	}
}

// dropParts leaves out the drums, or some channels, or all but the melody.
func (s *passage) dropParts(rng *rand.Rand) {
	var kept []music.Note
	switch choice, channels := rng.Float64(), rng.Uint32(); {
	case choice < 0.15:
		kept = augment.MelodyOnly(music.Events(s.notes, nil), augment.Uniform(rng, 0.6, 1), 2)
	case choice < 0.5:
		kept = slices.DeleteFunc(slices.Clone(s.notes), func(n music.Note) bool { return n.Drum })
	case choice < 0.7:
		only := s.notes[rng.IntN(len(s.notes))].Channel
		kept = slices.DeleteFunc(slices.Clone(s.notes), func(n music.Note) bool { return n.Channel != only })
	default:
		kept = slices.DeleteFunc(slices.Clone(s.notes), func(n music.Note) bool { return channels>>n.Channel&1 == 0 })
	}
	if len(kept) >= 24 {
		s.notes = kept
	}
}

// humanise gives a passage a player's timing, from steady at 0 to a free rubato at 1.
func (s *passage) humanise(amount float64, rng *rand.Rand) {
	s.retime(augment.Timing{Rubato: 0.2 * amount, RubatoMemory: 0.85, RubatoSeconds: 0.4}, rng)
	s.retime(augment.Timing{Rubato: 0.16 * amount * rng.Float64(), RubatoMemory: 0.2}, rng)
	s.written = make([]float64, len(s.notes))
	for i := range s.notes {
		s.written[i], s.notes[i].Track = s.notes[i].Start, uint16(i)
	}
	augment.Timing{
		Jitter: augment.Uniform(rng, 0.002, 0.016), Articulation: augment.Uniform(rng, -0.5, 0.1),
		ArticulationNoise: augment.Uniform(rng, 0, 0.3), MaxArticulation: 0.3,
	}.Apply(s.notes, rng)
	slices.SortStableFunc(s.notes, byStart)
}

func byStart(a, b music.Note) int { return cmp.Compare(a.Start, b.Start) }

// retime changes the tempo of the notes, and moves the pedal and the beats with them.
func (s *passage) retime(timing augment.Timing, rng *rand.Rand) {
	before := s.starts()
	timing.Apply(s.notes, rng)
	s.moveMarks(s.warp(before, cmp.Or(timing.Stretch, 1)))
}

// warp returns the piecewise linear map from the notes' earlier starts to their present ones. Beyond the notes, it
// stretches by a factor.
func (s *passage) warp(before []float64, stretch float64) func(float64) float64 {
	return func(time float64) float64 {
		i := sort.SearchFloat64s(before, time)
		if i == 0 || i == len(before) {
			i = min(i, len(before)-1)
			return s.notes[i].Start + (time-before[i])*stretch
		}
		return s.notes[i].Start - (s.notes[i].Start-s.notes[i-1].Start)*(before[i]-time)/(before[i]-before[i-1])
	}
}

// starts returns when each note begins.
func (s *passage) starts() []float64 {
	times := make([]float64, len(s.notes))
	for i, n := range s.notes {
		times[i] = n.Start
	}
	return times
}

func (s *passage) moveMarks(move func(float64) float64) {
	for i := range s.pedal {
		s.pedal[i].Time = move(s.pedal[i].Time)
	}
	for i := range s.beats {
		s.beats[i].time = move(s.beats[i].time)
	}
}

// changeTempo makes the passage suddenly faster or slower.
func (s *passage) changeTempo(rng *rand.Rand) {
	from, factor := s.notes[rng.IntN(len(s.notes))].Start, math.Exp(augment.Uniform(rng, -0.35, 0.35))
	move := func(time float64) float64 { return time + max(time-from, 0)*(factor-1) }
	for i, n := range s.notes {
		s.notes[i].Start, s.notes[i].End = move(n.Start), move(n.End)
	}
	for i := range s.written {
		s.written[i] = move(s.written[i])
	}
	s.moveMarks(move)
}

// unmeasure puts a passage in free time: its gaps are scaled at random, or drawn afresh. The notes' ends and the pedal
// follow, so that only the timing tells free time from a pulse. Some passages become one line, or get random pitches.
func (s *passage) unmeasure(rng *rand.Rand) {
	line := augment.MelodyOnly(music.Events(s.notes, nil), 1, 2)
	if len(line) > 1 && s.sounds == nil && rng.IntN(3) == 0 {
		s.notes, s.pedal = line, nil
	}
	var onset music.Onset
	mean, spread := math.Exp(augment.Uniform(rng, -1.8, 0.2)), augment.Uniform(rng, 0.4, 0.9)
	kind, randomPitches := rng.IntN(5), rng.IntN(4) == 0
	before, now := s.starts(), 0.0
	for i := range s.notes {
		n, last := &s.notes[i], onset.Start
		if onset.Add(n.Start, music.ChordWindow) && i > 0 {
			now += music.ChordSeconds + [...]float64{
				mean * rng.ExpFloat64(), mean * augment.Uniform(rng, 0.15, 2),
				mean * math.Exp(augment.Uniform(rng, -1.6, 1.2)), mean * math.Exp(spread*rng.NormFloat64()),
				(n.Start - last) * math.Exp(spread*rng.NormFloat64()),
			}[kind]
		}
		n.Start = now + n.Start - onset.Start
		if randomPitches {
			n.Pitch = music.Pitch(48 + rng.IntN(37))
		}
	}
	move := s.warp(before, 1)
	for i, n := range s.notes {
		s.notes[i].End = max(move(n.End), n.Start+0.02)
	}
	s.moveMarks(move)
	s.beats, s.written, s.free = nil, nil, true
}

func (s *passage) onsets() []inputs.Onset {
	if s.sounds != nil {
		onsets := make([]inputs.Onset, len(s.notes))
		for i, n := range s.notes {
			onsets[i] = inputs.Onset{Time: n.Start, First: n.Start, Sound: &s.sounds[n.Track]}
		}
		return onsets
	}
	grouper := inputs.Grouper{Onsets: make([]inputs.Onset, 0, min(len(s.notes), 2*passageOnsets))}
	events := music.Events(s.notes, s.pedal)
	for i := range events {
		grouper.Add(&events[i])
	}
	grouper.Close()
	return grouper.Onsets
}

// example labels a passage's onsets. The tempo's bin is drawn from the two nearest, which smooths its label.
func (s *passage) example(rng *rand.Rand) network.Example {
	example, note := network.Example{Onsets: s.onsets()}, 0
	for _, onset := range example.Onsets {
		time := onset.Time
		if s.written != nil {
			for s.notes[note].Start < onset.First {
				note++
			}
			time = s.written[s.notes[note].Track]
		}
		example.Labels = append(example.Labels, s.labelsAt(time, rng))
	}
	return example
}

// onBeat is how many seconds from a beat an onset may be, and count as on it.
const onBeat = 0.04

func (s *passage) labelsAt(time float64, rng *rand.Rand) network.Labels {
	labels := network.Labels{nn.Ignore, nn.Ignore, nn.Ignore, nn.Ignore, 1}
	if s.free {
		// Random labels teach the network to be unsure.
		return network.Labels{rng.IntN(decode.Ticks), nn.Ignore, rng.IntN(decode.BarStates), nn.Ignore, 0}
	}
	i := beatAt(s.beats, time+onBeat)
	if i < 0 || i+1 >= len(s.beats) {
		return labels
	}
	beat, length := s.beats[i], s.beats[i+1].time-s.beats[i].time
	labels[0] = 0
	if time > beat.time+onBeat {
		labels[0] = min(int(decode.Ticks*(time-beat.time)/length+0.5), decode.Ticks-1)
	}
	labels[1] = int(decode.TempoPlace(float32(length)) + 0.999*rng.Float32())
	if beat.beats >= 2 && beat.beats <= 4 && beat.position >= 1 && beat.position <= beat.beats {
		labels[2] = decode.BarState(beat.position, beat.beats)
	}
	if s.knowsMetre {
		labels[3] = 0
		if beat.compound {
			labels[3] = 1
		}
	}
	return labels
}
