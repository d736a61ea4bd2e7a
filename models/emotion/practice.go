package emotion

import (
	"fmt"
	"slices"
	"strings"
)

const (
	onTarget = 0.2 // the distance within which a mood needs no advice

	// A phrase of sound ends at silence, at a dip in level, or after so long.
	dipDecibels                   = 12
	shortestPhrase, longestPhrase = 1.5, 12

	keptSeconds = 120
)

// Practice compares playing with a target, phrase by phrase.
type Practice struct {
	Target  Mood
	moments []Answer // not yet summed up
}

// Advice says how to move a mood towards the target.
func (p *Practice) Advice(mood Mood) string {
	if mood.Distance(p.Target) <= onTarget {
		return "on target"
	}
	var advice []string
	for axis, gap := range p.Target.plus(-1, mood) {
		if gap < -onTarget/2 {
			advice = append(advice, ways[axis][0])
		} else if gap > onTarget/2 {
			advice = append(advice, ways[axis][1])
		}
	}
	return "try " + strings.Join(advice, " and ")
}

// Add counts a moment.
func (p *Practice) Add(a Answer) {
	for len(p.moments) > 0 && p.moments[0].Time < a.Time-keptSeconds {
		p.moments = p.moments[1:]
	}
	if a.Abstain == "" {
		p.moments = append(p.moments, a)
	}
}

// Phrase sums up the moments after start and up to end, and forgets them. It returns "" if there are none.
func (p *Practice) Phrase(start, end float64) string {
	var mean meanMood
	near := 0.0
	for ; len(p.moments) > 0 && p.moments[0].Time <= end; p.moments = p.moments[1:] {
		if a := p.moments[0]; a.Time > start {
			mean.add(a.Mood, 1)
			if a.Mood.Quadrant() == p.Target.Quadrant() {
				near++
			}
		}
	}
	if mean.weight == 0 {
		return ""
	}
	mood := mean.mean()
	return fmt.Sprintf("%.1f to %.1f s: %s %v, %.2f from the target, %.0f%% %s: %s", max(start, 0), end, Words[mood.Quadrant()],
		mood, mood.Distance(p.Target), 100*near/mean.weight, Words[p.Target.Quadrant()], p.Advice(mood))
}

// AddSound counts a moment of sound, and sums up the phrase that it closes, or returns "".
func (p *Practice) AddSound(a Answer) string {
	dips := slices.ContainsFunc(p.moments, func(earlier Answer) bool { return earlier.Level > a.Level+dipDecibels })
	if p.Add(a); a.Abstain != "" || dips || float64(len(p.moments))*SoundStep >= longestPhrase {
		return p.EndSound()
	}
	return ""
}

// EndSound sums up the open phrase of sound, unless it is only the tail of another.
func (p *Practice) EndSound() string {
	if float64(len(p.moments))*SoundStep < shortestPhrase {
		p.moments = nil
		return ""
	}
	return p.Phrase(p.moments[0].Time-SoundStep, p.moments[len(p.moments)-1].Time)
}
