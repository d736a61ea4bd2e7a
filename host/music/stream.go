package music

import (
	"cmp"
	"math"
	"slices"
)

// SortNotes puts notes in onset order, lowest first among those that start
// together. It is quick on notes that are nearly in order.
func SortNotes(notes []Note) {
	budget := sortBudget * len(notes)
	for i := 1; i < len(notes); i++ {
		if notes[i-1].Start < notes[i].Start {
			continue
		}
		note, j := notes[i], i
		for ; j > 0 && note.before(&notes[j-1]); j-- {
			notes[j] = notes[j-1]
		}
		notes[j] = note
		if budget -= i - j; budget < 0 {
			slices.SortFunc(notes, compareNotes)
			return
		}
	}
}

// sortBudget is how many places an item may move on average before insertion
// gives way to a general sort.
const sortBudget = 32

func (n *Note) before(other *Note) bool {
	if n.Start != other.Start {
		return n.Start < other.Start
	}
	if n.Pitch != other.Pitch {
		return n.Pitch < other.Pitch
	}
	return compareNotes(*n, *other) < 0
}

func compareNotes(a, b Note) int {
	if a.Start != b.Start {
		return cmp.Compare(a.Start, b.Start)
	}
	return cmp.Or(int(a.Pitch)-int(b.Pitch), int(a.Channel)-int(b.Channel), cmp.Compare(a.End, b.End),
		int(a.Velocity)-int(b.Velocity), int(a.Track)-int(b.Track))
}

// Events returns the stream that plays the notes, with the other events
// (controllers, bend and so on) among them. Neither argument is changed or
// need be sorted, and times must be finite. Within one instant the order is:
//
//  1. releases, from low to high;
//  2. the other events, channel by channel, each channel's in their order;
//  3. strikes, from low to high;
//  4. the releases of notes that have no length;
//  5. sostenuto pedals that go down, and so catch the notes just struck.
func Events(notes []Note, others []Event) []Event {
	notes, others = notesInOrder(notes), othersInOrder(others)
	stream := make([]Event, 2*len(notes)+len(others))
	// The releases wait at the end of the stream, which never overtakes them.
	releases := sortedReleases(stream[len(notes)+len(others):], notes)
	stream = stream[:0]
	for len(notes) > 0 {
		now := notes[0].Start
		for len(others) > 0 && others[0].Time < now {
			for len(releases) > 0 && releases[0].Time <= others[0].Time {
				stream, releases = append(stream, releases[0]), releases[1:]
			}
			stream, others = append(stream, others[0]), others[1:]
		}
		for len(releases) > 0 && releases[0].Time <= now {
			stream, releases = append(stream, releases[0]), releases[1:]
		}
		struck, with := 1, 0
		for struck < len(notes) && notes[struck].Start == now {
			struck++
		}
		for with < len(others) && others[with].Time == now {
			with++
		}
		if n := &notes[0]; struck == 1 && with == 0 && n.End > now {
			stream = append(stream, n.event(now, NoteOn, n.Velocity))
		} else {
			stream = appendInstant(stream, notes[:struck], others[:with])
		}
		notes, others = notes[struck:], others[with:]
	}
	for _, e := range others {
		for len(releases) > 0 && releases[0].Time <= e.Time {
			stream, releases = append(stream, releases[0]), releases[1:]
		}
		stream = append(stream, e)
	}
	return append(stream, releases...)
}

func (n *Note) event(time float64, kind EventKind, value uint8) Event {
	return Event{Time: time, Kind: kind, Number: uint8(n.Pitch), Value: value, Channel: n.Channel, Track: n.Track, Drum: n.Drum}
}

// appendInstant appends all but the first step of one instant.
func appendInstant(stream []Event, notes []Note, others []Event) []Event {
	var waiting [16]int // 1 + the index of each channel's last sostenuto event, if it is down
	waits := false
	for i, e := range others {
		if e.Kind == Control && e.Number == Sostenuto {
			waiting[e.Channel&15] = 0
			if e.Value >= PedalDown {
				waiting[e.Channel&15], waits = i+1, true
			}
		}
	}
	for i, e := range others {
		if waiting[e.Channel&15] != i+1 {
			stream = append(stream, e)
		}
	}
	for i := range notes {
		stream = append(stream, notes[i].event(notes[i].Start, NoteOn, notes[i].Velocity))
	}
	for i := range notes {
		if n := &notes[i]; n.End <= n.Start {
			stream = append(stream, n.event(n.Start, NoteOff, 0))
		}
	}
	for channel := 0; waits && channel < len(waiting); channel++ {
		if waiting[channel] > 0 {
			stream = append(stream, others[waiting[channel]-1])
		}
	}
	return stream
}

// sortedReleases returns the releases of the notes that have a length, in the
// last places of room.
func sortedReleases(room []Event, notes []Note) []Event {
	budget, first := sortBudget*len(notes), len(room)
	for i := len(notes) - 1; i >= 0; i-- {
		n := &notes[i]
		if n.End <= n.Start {
			continue
		}
		first--
		j := first
		for ; budget > 0 && j+1 < len(room) && room[j+1].releasedBefore(n); j++ {
			room[j] = room[j+1]
		}
		room[j] = n.event(n.End, NoteOff, 0)
		budget -= j - first
	}
	if budget <= 0 {
		slices.SortFunc(room[first:], func(a, b Event) int {
			return cmp.Or(cmp.Compare(a.Time, b.Time), int(a.Number)-int(b.Number), int(a.Channel)-int(b.Channel))
		})
	}
	return room[first:]
}

func (e *Event) releasedBefore(n *Note) bool {
	if e.Time != n.End {
		return e.Time < n.End
	}
	return e.Number < uint8(n.Pitch) || e.Number == uint8(n.Pitch) && e.Channel < n.Channel
}

func notesInOrder(notes []Note) []Note {
	for i := 1; i < len(notes); i++ {
		if notes[i].Start <= notes[i-1].Start && notes[i].before(&notes[i-1]) {
			notes = slices.Clone(notes)
			SortNotes(notes)
			break
		}
	}
	return notes
}

// othersInOrder orders events by time and then channel, in a copy if need be.
func othersInOrder(others []Event) []Event {
	last, shared := Event{Time: math.Inf(-1)}, true
	for i := 0; i < len(others); i++ {
		if e := &others[i]; e.Time > last.Time || e.Time == last.Time && e.Channel >= last.Channel {
			last.Time, last.Channel = e.Time, e.Channel
			continue
		}
		if shared {
			others, shared = slices.Clone(others), false
		}
		from, to := 0, len(others)
		if others[i].Time == last.Time { // only this instant is out of order
			for from = i; from > 0 && others[from-1].Time == last.Time; from-- {
			}
			for to = i; to < len(others) && others[to].Time == last.Time; to++ {
			}
		}
		slices.SortStableFunc(others[from:to], func(a, b Event) int {
			return cmp.Or(cmp.Compare(a.Time, b.Time), int(a.Channel)-int(b.Channel))
		})
		i = to - 1
	}
	return others
}
