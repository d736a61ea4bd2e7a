package midifile

import "math"

// queue is a heap of tracks: first is the one whose next event is earliest,
// and among equals the one that comes first in the file. It is not built on
// container/heap because a dense score changes track at almost every event.
type queue []turn

type turn struct {
	tick  int64
	track int
}

func (t turn) before(other turn) bool {
	return t.tick < other.tick || t.tick == other.tick && t.track < other.track
}

func (q queue) order() {
	for i := len(q)/2 - 1; i >= 0; i-- {
		q.sink(i)
	}
}

// lastTick returns the last tick that the first track may play in this turn.
func (q queue) lastTick() int64 {
	if len(q) == 1 {
		return math.MaxInt64
	}
	next := q[q.earlierChild(0)]
	if next.track < q[0].track {
		return next.tick - 1
	}
	return next.tick
}

// postpone ends the first track's turn; its next event is at tick.
func (q queue) postpone(tick int64) {
	q[0].tick = tick
	q.sink(0)
}

// drop removes the first track.
func (q *queue) drop() {
	last := len(*q) - 1
	(*q)[0] = (*q)[last]
	*q = (*q)[:last]
	q.sink(0)
}

func (q queue) earlierChild(i int) int {
	child := 2*i + 1
	if child+1 < len(q) && q[child+1].before(q[child]) {
		child++
	}
	return child
}

func (q queue) sink(i int) {
	for child := q.earlierChild(i); child < len(q) && q[child].before(q[i]); child = q.earlierChild(i) {
		q[i], q[child] = q[child], q[i]
		i = child
	}
}
