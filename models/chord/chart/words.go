package chart

import (
	"slices"
	"strings"

	"github.com/tutti-midi/tutti/host/music"
)

// A Syllable is a stretch of the words, on the slot that it is sung in or leads into.
type Syllable struct {
	Text      string // with a space in front if it begins a word
	NewLine   bool
	Bar, Slot int
}

// leadVoice returns the lyrics of the track that has most, with a space in front of each that begins a word.
func leadVoice(all []music.Lyric) []music.Lyric {
	counts, lead := map[uint16]int{}, uint16(0)
	for _, l := range all {
		if counts[l.Track]++; counts[l.Track] > counts[lead] {
			lead = l.Track
		}
	}
	lyrics := slices.DeleteFunc(slices.Clone(all), func(l music.Lyric) bool { return l.Track != lead })
	// Score editors may write no spaces, and a hyphen after each syllable that does not end a word.
	spaced := 0
	for _, l := range lyrics {
		if strings.TrimSpace(l.Text) != l.Text {
			spaced++
		}
	}
	isSpaced, kept, begins, newLine := 5*spaced >= len(lyrics), lyrics[:0], true, false
	for _, l := range lyrics {
		text, goesOn := strings.CutSuffix(strings.Join(strings.Fields(l.Text), " "), "-")
		text, follows := strings.CutPrefix(strings.TrimSpace(strings.TrimRight(text, "_")), "-")
		begins, newLine = begins || strings.HasPrefix(l.Text, " "), newLine || l.NewLine
		if text != "" {
			if newLine || begins && !follows {
				text = " " + text
			}
			kept = append(kept, music.Lyric{Time: l.Time, Text: text, NewLine: newLine})
			begins, newLine = false, false
		}
		begins = !goesOn && (begins || !isSpaced || strings.HasSuffix(l.Text, " "))
	}
	return kept
}

// placeWords puts each syllable in its slot. One sung just ahead of a beat, and held over it, goes to that beat.
func placeWords(bars []Bar, lyrics []music.Lyric) (words []Syllable) {
	for b, bar := range bars {
		for s, slot := range bar.Slots {
			beat, isLast := slot.seconds(), b+1 == len(bars) && s+1 == len(bar.Slots)
			if bar.Free() {
				beat = min(beat, 0.5)
			}
			for ; len(lyrics) > 0; lyrics = lyrics[1:] {
				l, held := lyrics[0], len(lyrics) == 1 || lyrics[1].Time > slot.End+(1-pushBeats)*beat
				ahead := (slot.End - l.Time) / beat
				if !isLast && (ahead < toleranceBeats || held && ahead < pushBeats) {
					break
				}
				words = append(words, Syllable{l.Text, l.NewLine, b, s})
			}
		}
	}
	return words
}
