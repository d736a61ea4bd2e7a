package coder

import (
	"slices"

	"github.com/tutti-midi/tutti/host/features"
	"github.com/tutti-midi/tutti/host/music"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

const (
	samples = 16 // of a phrase's pitch, evenly in time
	// formPhrases bounds the search for repeats, which compares every pair.
	formPhrases  = 64
	longestVerse = 8 // phrases in a simple strophe

	// Likenesses of phrases: the share of their samples that agree.
	varied, similar, same = 0.55, 0.7, 0.9

	fewPhrases = "no rest or long note divides the melody"
)

// phrase is a phrase of the melody, with its outline.
type phrase struct {
	notes   []features.LineNote
	seconds float64
	outline [samples]music.Pitch
}

func (p *passage) shapes() []phrase {
	phrases := make([]phrase, 0, len(p.phrases))
	for _, span := range p.phrases {
		notes := since(p.melody, span.Start-rounding, noteTime)
		if notes = notes[:min(span.Notes, len(notes))]; len(notes) == 0 {
			continue
		}
		shape, at := phrase{notes: notes, seconds: span.End - span.Start}, 0
		for i := range shape.outline {
			// The offset keeps the samples off the onsets of an even rhythm.
			time := span.Start + shape.seconds*(float64(i)+0.43)/samples
			for at+1 < len(notes) && notes[at+1].Time <= time {
				at++
			}
			shape.outline[i] = notes[at].Pitch
		}
		phrases = append(phrases, shape)
	}
	return phrases
}

func (p *phrase) likeness(other *phrase) float64 {
	if 2*min(p.seconds, other.seconds) < max(p.seconds, other.seconds) {
		return 0
	}
	agree := 0
	for i, pitch := range p.outline {
		agree += one(pitch == other.outline[i])
	}
	return float64(agree) / samples
}

// findPeriod returns the number of phrases after which the melody repeats, or 0, and how alike the repeats are.
func findPeriod(phrases []phrase) (period int, likeness float64) {
	const margin = 0.1 // by which a longer period must fit better
	phrases = phrases[:min(len(phrases), formPhrases)]
	for lag := 1; 2*lag <= len(phrases); lag++ {
		sum := 0.0
		for i := range len(phrases) - lag {
			sum += phrases[i].likeness(&phrases[i+lag])
		}
		if mean := sum / float64(len(phrases)-lag); mean >= varied && mean > likeness+margin {
			period, likeness = lag, mean
		}
	}
	return period, likeness
}

// verse returns the phrases before the first full repeat.
func verse(phrases []phrase, period int) []phrase {
	if period == 0 {
		return phrases
	}
	return phrases[:period]
}

func melodicForm(phrases []phrase, period int, likeness float64) Finding {
	const format = "it repeats after %d of its %d phrases, %.0f%% alike"
	// Each form has its states in order from much variation to little.
	steadiness := reached(likeness, []float64{similar, same})
	irregular, litany := irregularForm(phrases[:min(len(phrases), formPhrases)])
	switch {
	case period > 2 && steadiness == 0 && litany:
		return irregular
	case period > longestVerse:
		return coded(2+steadiness/2, format, period, len(phrases), 100*likeness)
	case period > 2:
		return coded(4+steadiness, format, period, len(phrases), 100*likeness)
	case period > 0:
		return coded(10+steadiness, format, period, len(phrases), 100*likeness)
	case len(phrases) <= longestVerse:
		return uncoded("one verse cannot show how it is repeated")
	}
	return irregular
}

// irregularForm codes a melody whose phrases come back in no fixed order, if at all.
// It is a litany if it has hardly more than two.
func irregularForm(phrases []phrase) (form Finding, litany bool) {
	returns, likeness := 0, 0.0
	for i := range phrases {
		best := 0.0
		for j := range i {
			best = max(best, phrases[i].likeness(&phrases[j]))
		}
		if best >= varied {
			returns, likeness = returns+1, likeness+best
		}
	}
	steadiness := reached(likeness/float64(max(returns, 1)), []float64{similar, same})
	state := 1
	if litany = len(phrases)-returns <= 3; litany {
		state = 7 + steadiness
	} else if percent(returns, len(phrases)) >= 30 {
		state = 2 + steadiness/2
	}
	return coded(state, "%d of %d phrases are like an earlier one, with no regular repeat", returns, len(phrases)), litany
}

func phraseCount(phrases []phrase, period int) Finding {
	if len(phrases) < 2 {
		return uncoded(fewPhrases)
	}
	phrases = verse(phrases, period)
	shortest, longest := phrases[0].seconds, 0.0
	for _, p := range phrases {
		shortest, longest = min(shortest, p.seconds), max(longest, p.seconds)
	}
	state := 1
	if len(phrases) <= longestVerse {
		asymmetrical := [...]int{1: 13, 11, 8, 5, 3, 8, 3, 5}
		symmetrical := [...]int{1: 13, 13, 9, 6, 3, 9, 3, 6}
		if state = asymmetrical[len(phrases)]; longest <= 1.35*shortest {
			state = symmetrical[len(phrases)]
		}
	}
	return coded(state, "%d before a repeat or the end, of %.1f to %.1f s", len(phrases), shortest, longest)
}

func phraseLength(phrases []phrase) Finding {
	if len(phrases) < 2 {
		return uncoded(fewPhrases)
	}
	lengths := make([]float64, len(phrases))
	for i, p := range phrases {
		lengths[i] = p.seconds
	}
	seconds := median(lengths)
	return coded(falling(canto.PhraseLength, seconds, 2.5, 4.5, 9.5, 15.5), "the median phrase lasts %.1f s", seconds)
}

// median sorts its argument.
func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func melodicShape(phrases []phrase, period int) Finding {
	var arched, descending, moving int
	for _, p := range phrases {
		travel := 0
		for i := range len(p.notes) - 1 {
			travel += abs(step(p.notes, i))
		}
		_, peak := compass(p.notes)
		rise, fall := int(peak-p.notes[0].Pitch), int(peak-p.notes[len(p.notes)-1].Pitch)
		direct := 2*travel <= 3*(rise+fall) // it does little but go up to its peak and down again
		moving += one(travel > 0)
		arched += one(direct && rise >= 3 && fall >= 3)
		descending += one(direct && rise < 3 && fall-rise >= 2)
	}
	if moving == 0 {
		return uncoded("no phrase moves in pitch")
	}
	if fall := terraces(verse(phrases, period)); fall > 0 {
		return coded(5, "phrase by phrase it falls %d semitones, to end at the bottom", fall)
	}
	state := 9
	if 2*descending > moving {
		state = 13
	} else if 2*arched >= moving {
		state = 1
	}
	return coded(state, "of %d phrases, %d are arched and %d descend", len(phrases), arched, descending)
}

// terraces returns the semitones that a terraced melody falls, and 0 for any other.
func terraces(phrases []phrase) int {
	if len(phrases) < 3 {
		return 0
	}
	lowest, top := compass(phrases[0].notes)
	peak, lower := top, 0
	for _, p := range phrases[1:] {
		low, high := compass(p.notes)
		if high > peak+1 {
			return 0
		}
		lower += one(high < peak)
		lowest, peak = min(lowest, low), high
	}
	notes := phrases[len(phrases)-1].notes
	if final := notes[len(notes)-1].Pitch; lower >= 2 && top >= peak+5 && final <= lowest+2 {
		return int(top - final)
	}
	return 0
}
