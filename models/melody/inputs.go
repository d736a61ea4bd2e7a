package melody

import (
	"math"
	"slices"

	"github.com/tutti-midi/tutti/models/nn"
	"github.com/tutti-midi/tutti/models/nn/kernel"
)

// An echo is the earlier passage most like the present, by a fixed rule. It tells
// the recurrent layer whether the tune is repeating itself, and with what period.
type echo struct {
	strength float32
	pitch    int     // what followed then
	logGap   float32 // and after how long
	period   float32 // the lag in seconds
	right    bool    // whether the echo foretold the latest note
	record   float32 // a running average of that
}

// A term is a lag feature with a weight.
type term struct {
	feature int
	weight  float32
}

var (
	longMatch  = []term{{samePitch2, 0.25}, {samePitch3, 0.25}, {sameInterval2, 0.1}, {nearGap2, 0.2}, {nearGap3, 0.2}}
	shortMatch = []term{{pitchRun, 0.3}, {samePitch1, 0.2}, {nearInterval1, 0.2}, {nearGap1, 0.25}, {nearGap3, 0.05}}
)

func (e *echo) follow(h *history, rule []term) {
	m := &h.memory
	if m.size == 0 {
		*e = echo{pitch: h.pitch, logGap: h.logGap, period: h.gap}
		return
	}
	e.right = e.pitch == h.pitch
	e.record += (flag(e.right) - e.record) / 5
	scores := m.spare[:m.width()]
	clear(scores)
	for _, t := range rule {
		kernel.AddScaled(scores, t.weight, m.row(t.feature))
	}
	e.strength = kernel.Max(scores[:m.size])
	i := slices.Index(scores, e.strength)
	e.pitch, e.logGap, e.period = int(m.pitches[i]), m.logGaps[i], m.ages[i+1]
}

// An encoder writes the recurrent layer's sparse input, one field after another.
type encoder struct {
	bags *nn.Bags
	next int // where the next field starts
}

func (e *encoder) oneOf(index, count int) {
	e.bags.Add(e.next + index)
	e.next += count
}

func (e *encoder) numbers(values ...float32) {
	for _, value := range values {
		e.bags.AddWeighted(e.next, value)
		e.next++
	}
}

// between shares a weight between the two whole numbers around x, within ±limit.
func (e *encoder) between(x float32, limit int, weight float32) {
	x = clamp(x, float32(limit)-1e-3) + float32(limit)
	below := int(x)
	e.bags.AddWeighted(e.next+below, weight*(float32(below+1)-x))
	e.bags.AddWeighted(e.next+below+1, weight*(x-float32(below)))
	e.next += 2*limit + 1
}

const steps = 2*12 + 1

func stepOf(interval int) int { return clamp(interval, 12) + 12 }

// inputCount is the number of inputs that encode can name.
var inputCount = func() int {
	h := new(history)
	h.add(Note{})
	return h.encode(new(nn.Bags))
}()

// encode adds a bag for the latest note, and returns how many inputs there can be.
// It must follow every add, or none.
func (h *history) encode(bags *nn.Bags) int {
	h.tally.findKey()
	h.longEcho.follow(h, longMatch)
	h.shortEcho.follow(h, shortMatch)
	e, t := encoder{bags: bags}, &h.tally
	step, degree := stepOf(h.interval), h.degree()+12*int(flag(t.key.Minor))
	e.oneOf(step, steps)
	e.oneOf(degree, 24)
	e.oneOf(h.class(h.pitch), 12)
	e.oneOf(step*steps+stepOf(h.earlier), steps*steps)
	e.oneOf(step*24+degree, steps*24)

	timed := flag(h.count > 2)
	e.between(2*(h.logGap-h.earlierGap), 7, timed)
	e.between(2*(h.logGap-h.meanGap), 7, timed)
	e.between(log2(float32(h.count))-4, 4, 1)

	pitch := float32(h.pitch - h.first)
	e.between((pitch-t.mean)/3, 5, 1)
	e.numbers(min(t.high-pitch, 24)/8, min(pitch-t.low, 24)/8, t.fit)
	for above := range 12 {
		class := h.class(h.pitch + above)
		e.numbers(float32(math.Sqrt(float64(t.classes[overall][class]))), t.classes[recency][class]/2)
	}

	for _, echo := range [...]*echo{&h.longEcho, &h.shortEcho} {
		e.numbers(2*echo.strength, flag(echo.right), echo.record)
		e.oneOf(stepOf(echo.pitch-h.pitch), steps)
		e.between(2*(echo.logGap-h.logGap), 6, timed)
	}
	e.between(log2(h.longEcho.period)-h.meanGap-4, 4, timed)

	// The place in the section and in the phrase, if the long echo has found the period.
	sin, cos := math.Sincos(2 * math.Pi * float64(h.elapsed/h.longEcho.period))
	for range 4 {
		e.numbers(float32(sin)*h.longEcho.strength, float32(cos)*h.longEcho.strength)
		sin, cos = 2*sin*cos, cos*cos-sin*sin
	}
	bags.End()
	return e.next
}
