package features

import (
	"math"
	"math/bits"
)

const (
	shortestBeat   = 0.24 // seconds
	longestBeat    = 2.0
	bandsPerOctave = 5    // of tempo
	mostBeats      = 4.4  // from one beat with a note on it to the next
	beamWidth      = 3.5  // how far behind the best a guess may score
	wobbleRate     = 0.2  // how far one beat moves the wobble
	noBeatWobble   = 0.15 // the wobble at which confidence is 0
)

// beatWeights score a reading of the music as a train of beats.
type beatWeights struct {
	beat    float64 // each beat with a note on it, besides the note's accent
	silent  float64 // each beat without
	jump    float64 // giving up the tempo for another
	crowded float64 // a beat of five onsets, or more than six

	stray     float64 // the cost of coming a whole beat early or late
	follow    float64 // how far one beat pulls the tempo
	usualBeat float64 // seconds
	unusual   float64 // the cost of a second spent an octave from that
}

// Chosen on the train split: see the -fit flag of TestBeatAccuracy.
var beatTaste = beatWeights{
	beat: 0.5, silent: -0.7, jump: -4, crowded: -0.6,
	stray: 5.36, follow: 0.296, usualBeat: 0.663, unusual: 0.653,
}

// guess is a reading of the music so far, known by its last beat.
type guess struct {
	score      float64
	time, from float64 // of that beat, and of the one with a note before it
	period     float64 // seconds a beat, smoothed
	wobble     float64 // the running mean of how far beats strayed, in beats
	onset      int32
	beats      uint8 // since from
}

// beatTracker is a beam search for the onsets that are beats. Each onset ends
// at most one guess in each band of tempo, and is a beat if one of those leads.
type beatTracker struct {
	onsets
	tell    func(now float64, p Pulse)
	guesses []guess
	lead    float64 // the best guess's score

	starts [onsetRing]float64 // by onset, the score that a new tempo starts from there
	bands  [16]guess          // the guesses that end on the onset at hand
	filled uint16             // a bit for each of those
}

// advance does all that is due before a time.
func (t *beatTracker) advance(time float64) {
	for t.due < time {
		t.step(t.due)
	}
}

func (t *beatTracker) finish(time float64) {
	for t.weighed < t.count {
		t.step(time)
	}
}

// step tries a beat on the next onset.
func (t *beatTracker) step(now float64) {
	i := t.weighed
	accent := t.weigh()
	t.filled = 0
	rival := t.extend(i, accent)
	t.restart(i, accent)

	start := t.lead + accent + when(len(t.guesses) > 0, beatTaste.jump)
	var best *guess
	for rest := t.filled; rest != 0; rest &= rest - 1 {
		g := &t.bands[bits.TrailingZeros16(rest)]
		t.guesses = append(t.guesses, *g)
		if best == nil || g.score > best.score {
			best = g
		}
	}
	if best != nil {
		start = max(start, best.score+beatTaste.jump)
		if best.score > rival {
			rival = best.score
			t.announce(now, best)
		}
	}
	t.starts[i%onsetRing] = start
	if len(t.guesses) > 0 {
		t.lead = rival
	}
}

// extend offers onset i to each guess as its next beat, drops the guesses that
// are far behind, and returns the best score without a beat there.
func (t *beatTracker) extend(i int, accent float64) (rival float64) {
	w, time := &beatTaste, t.at(i).time
	rival = math.Inf(-1)
	for k := 0; k < len(t.guesses); k++ {
		g := &t.guesses[k]
		gap := time - g.time
		elapsed := gap / g.period
		score := g.score
		if elapsed > 1.5 {
			score += w.silent * (elapsed - 1.5)
		}
		if score < t.lead-beamWidth || elapsed > mostBeats {
			*g = t.guesses[len(t.guesses)-1]
			t.guesses = t.guesses[:len(t.guesses)-1]
			k--
			continue
		}
		if score > rival {
			rival = score
		}
		beats := float64(int(elapsed + 0.5))
		stray := math.Abs(elapsed - beats)
		if beats == 0 {
			continue
		}
		score = g.score + accent + w.beat - w.stray*stray*strayShare[int(beats)] + w.silent*(beats-1)
		if onsets := i - int(g.onset); beats == 1 && onsets > 4 && onsets != 6 {
			score += w.crowded
		}
		if score < t.lead-beamWidth {
			continue
		}
		if next := t.offer(i, int(g.onset), score, g.period+w.follow*(gap/beats-g.period)); next != nil {
			next.beats, next.wobble = uint8(beats), g.wobble+wobbleRate*(stray-g.wobble)
		}
	}
	return rival
}

// strayShare forgives more after more beats: it is one over their square root.
var strayShare = [...]float64{1: 1, 2: 0.707, 3: 0.577, 4: 0.5}

// restart offers each recent onset and onset i as the first two beats of a new tempo.
func (t *beatTracker) restart(i int, accent float64) {
	for j := i - 1; j >= 0; j-- {
		gap := t.at(i).time - t.at(j).time
		if gap >= longestBeat {
			return
		}
		if score := t.starts[j%onsetRing] + accent; score >= t.lead-beamWidth {
			if next := t.offer(i, j, score, gap); next != nil {
				next.beats, next.wobble = 1, noBeatWobble
			}
		}
	}
}

// offer returns the place of a guess with beats on onsets j and i, or nil if it has no chance.
func (t *beatTracker) offer(i, j int, score, period float64) *guess {
	w := &beatTaste
	if period < shortestBeat || period >= longestBeat {
		return nil
	}
	time, from, size := t.at(i).time, t.at(j).time, roughLog2(period*(1/shortestBeat))
	off := roughLog2(period / w.usualBeat)
	score -= w.unusual * off * off * (time - from)
	band := int(size * bandsPerOctave)
	g := &t.bands[band]
	if t.filled>>band&1 != 0 && g.score >= score {
		return nil
	}
	t.filled |= 1 << band
	g.score, g.time, g.from, g.period, g.onset = score, time, from, period, int32(i)
	return g
}

// announce tells a guess's last beats. Those told before are left out by the teller.
func (t *beatTracker) announce(now float64, g *guess) {
	for beat := range g.beats + 1 {
		time := g.from + (g.time-g.from)*float64(beat)/float64(g.beats)
		t.tell(now, Pulse{Time: time, BPM: 60 / g.period, Confidence: max(1-g.wobble/noBeatWobble, 0)})
	}
}

// roughLog2 is within 0.01 of the logarithm of a positive number, and far quicker.
func roughLog2(x float64) float64 {
	b := math.Float64bits(x)
	fraction := float64(int64(b&(1<<52-1))) / (1 << 52)
	return float64(int(b>>52)-1023) + fraction + 0.346*fraction*(1-fraction)
}
