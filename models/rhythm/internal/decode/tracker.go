package decode

import (
	"math"

	"github.com/tutti-midi/tutti/models/rhythm/internal/fast"
)

const (
	beamSize    = 24
	margin      = 12 // nats: how much further behind than a restart a hypothesis may fall
	longestRest = 64 // beats; no hypothesis outlasts more
	groups      = (TempoBins/4 + 1) * 4 * 2
	logTicks    = 2.4849 // the natural logarithm of Ticks
)

// Once live beats have settled, a beat that is barBeats times as long costs barCost nats a second. Otherwise a waltz
// may turn into one beat to the bar, halfway through.
const barBeats, barCost = 2.6, 6

// A hypothesis puts each onset so far on a tick, or passes it over. A Kalman filter follows its timing.
type hypothesis struct {
	score         float32 // relative to the best
	since, period float32 // seconds: from its tick to the latest onset, and of a beat
	tt, tp, pp    float32 // the covariance of the tick's time and the period
	tick          int32   // of its last onset that is on one
	parent        uint8   // its index an onset earlier
	regime        uint8
	group         uint8 // of similar hypotheses
	onTick        bool  // the latest onset is on tick
}

// A tracker is a beam search over a switching Kalman filter, whose discrete state is each onset's tick. Hypotheses
// that agree in phase, tempo and regime are merged.
type tracker struct {
	*Mode
	beam []hypothesis
	time float64
	best int     // in the beam
	gain float32 // the best score's rise at the latest onset: a log-likelihood ratio against no pulse

	settled bool // a player has come to rely on the best hypothesis

	next   []hypothesis
	top    float32                     // the best score in next
	cells  [2][TempoBins][Ticks]uint16 // 1 + an index in next
	used   []*uint16
	levels []int

	phase [Ticks]float32 // the latest onset's weighted evidence
	tempo [TempoBins]float32
}

// push takes the next onset.
func (t *tracker) push(a *Activation) {
	gap := float32(a.Time - t.time)
	if len(t.beam) == 0 {
		gap = 1
	}
	t.time, t.next, t.top = a.Time, t.next[:0], -math.MaxFloat32
	for i, logP := range a.Phase {
		t.phase[i] = t.PhaseWeight * (max(logP, -7) + logTicks)
	}
	likeliest := argmax(a.Tempo[:])
	for i, logP := range a.Tempo {
		t.tempo[i] = t.TempoWeight * min(gap, 0.5) * max(logP-a.Tempo[likeliest], -8)
	}
	if t.settled {
		for i := int(TempoPlace(barBeats * t.beam[t.best].period)); i < TempoBins; i++ {
			t.tempo[i] -= barCost * min(gap, 0.5)
		}
	}
	if len(t.beam) > 0 {
		other := t.beam[t.best]
		t.extend(&other, t.best, gap)
		other.regime, other.score = 1-other.regime, -t.Switch
		t.extend(&other, t.best, gap)
	}
	for i := range t.beam {
		if i != t.best {
			t.extend(&t.beam[i], i, gap)
		}
	}
	t.restart(a, likeliest, gap)
	t.prune()
}

// extend offers the ticks that the onset may be on, and that it is on none.
func (t *tracker) extend(h *hypothesis, index int, gap float32) {
	since, r := h.since+gap, &t.Regimes[h.regime]
	beats := max(since/h.period, 0)
	if beats > longestRest {
		return
	}
	square := h.period * h.period
	pp := h.pp + r.Rubato*r.Rubato*square*beats
	tp := h.tp + beats*pp
	tt := h.tt + beats*(h.tp+tp) + r.Drift*r.Drift*square*beats
	variance, tick := tt+r.Jitter*r.Jitter, h.period*(1.0/Ticks)
	inverse := 1 / variance
	bin := int(TempoPlace(h.period) + 0.5)
	score, nearest := h.score+t.tempo[bin], int32(beats*Ticks+0.5)

	phase := uint32(h.tick+nearest) % Ticks
	if next := t.offer(score+t.phase[phase]-t.Outlier, h.regime, bin, phase); next != nil {
		score, group := next.score, next.group
		*next = *h
		next.score, next.group = score, group
		next.since, next.parent, next.onTick = since, uint8(index), false
	}

	// The density of the onset's time is taken per tick, so that it favours no tempo.
	score += 0.5 * math.Ln2 * fast.Log2(r.Gain*r.Gain*tick*tick*inverse*(1/(2*math.Pi)))
	reach := min(2.8*float32(math.Sqrt(float64(variance)))/tick, Ticks/2)
	for k := max(min(int32(beats*Ticks-reach+1), nearest), 1); k <= max(int32(beats*Ticks+reach), nearest); k++ {
		miss, phase := since-float32(k)*tick, uint32(h.tick+k)%Ticks
		period := min(max(h.period+tp*inverse*miss, ShortestBeat*0.9), LongestBeat*1.1)
		next := t.offer(score+t.phase[phase]-0.5*miss*miss*inverse, h.regime, int(TempoPlace(period)+0.5), phase)
		if next != nil {
			keep := 1 - tt*inverse
			next.since, next.period = keep*miss, period
			next.tt, next.tp, next.pp = keep*tt, keep*tp, pp-tp*tp*inverse
			next.tick, next.parent, next.regime, next.onTick = h.tick+k, uint8(index), h.regime, true
		}
	}
}

// restart offers the network's likeliest phase at its two likeliest tempos, as a break with the best hypothesis.
// A break costs less after a silence.
func (t *tracker) restart(a *Activation, likeliest int, gap float32) {
	phase := int32(argmax(a.Phase[:]))
	tick, score := phase, t.phase[phase]
	if len(t.beam) > 0 {
		h := &t.beam[t.best]
		due := h.tick + int32(Ticks*(h.since+gap)/h.period+0.5)
		tick = (due+Ticks+Ticks/2-phase)/Ticks*Ticks - Ticks + phase
		score -= t.Restart / (1 + gap*gap/16)
		if tick <= h.tick {
			tick += Ticks
		}
	}
	second := (likeliest + TempoBins/2) % TempoBins
	for bin, logP := range a.Tempo {
		if (bin < likeliest-2 || bin > likeliest+2) && logP > a.Tempo[second] {
			second = bin
		}
	}
	for _, bin := range [...]int{likeliest, second} {
		for regime, r := range t.Regimes {
			if next := t.offer(score+t.tempo[bin], uint8(regime), bin, uint32(phase)); next != nil {
				period := binPeriods[bin]
				*next = hypothesis{
					score: next.score, group: next.group, period: period,
					tt: r.Jitter * r.Jitter, pp: 0.003 * period * period,
					tick: tick, parent: uint8(t.best), regime: uint8(regime), onTick: true,
				}
			}
		}
	}
}

var binPeriods = func() (periods [TempoBins]float32) {
	for bin := range periods {
		periods[bin] = float32(ShortestBeat * math.Exp2(float64(bin)/binsPerOctave))
	}
	return periods
}()

// offer returns the place for a new hypothesis, with its score set, or nil if a better one has that place.
func (t *tracker) offer(score float32, regime uint8, bin int, phase uint32) *hypothesis {
	if score < t.top-t.Restart-margin {
		return nil
	}
	cell := &t.cells[regime][bin][phase]
	if *cell == 0 {
		t.next, t.used = append(t.next, hypothesis{}), append(t.used, cell)
		*cell = uint16(len(t.next))
	} else if t.next[*cell-1].score >= score {
		return nil
	}
	if score > t.top {
		t.top = score
	}
	next := &t.next[*cell-1]
	next.score, next.group = score, (uint8(bin/4)*4+uint8((phase+1)%Ticks/3))*2+regime
	return next
}

// prune makes the best of the new hypotheses the beam, by histogram pruning. To keep the beam diverse, a hypothesis
// is ranked mostly by how far it is behind the best of its group, which has a similar tempo and phase.
func (t *tracker) prune() {
	const perNat, levels = 4, 64
	for _, cell := range t.used {
		*cell = 0
	}
	var leads [groups]float32 // above the lowest score that is offered
	floor := t.top - t.Restart - margin
	for i := range t.next {
		if h := &t.next[i]; h.score-floor > leads[h.group] {
			leads[h.group] = h.score - floor
		}
	}
	var counts [levels]int
	t.levels = t.levels[:0]
	for i := range t.next {
		lead := floor + leads[t.next[i].group]
		level := min(max(int(perNat*(lead-t.next[i].score+t.Crowding*(t.top-lead))), 0), levels-1)
		t.levels = append(t.levels, level)
		counts[level]++
	}
	last, room := 0, beamSize
	for ; last < levels-2 && counts[last] < room; last++ {
		room -= counts[last]
	}
	t.beam, t.used, t.gain, t.best = t.beam[:0], t.used[:0], t.top, -1
	for i, level := range t.levels {
		switch {
		case t.best < 0 && t.next[i].score == t.top:
			t.best = len(t.beam)
		case level > last || level == last && room == 0:
			continue
		case level == last:
			room--
		}
		t.beam = append(t.beam, t.next[i])
		t.beam[len(t.beam)-1].score -= t.top
	}
}

func argmax(x []float32) (best int) {
	for i := range x {
		if x[i] > x[best] {
			best = i
		}
	}
	return best
}
