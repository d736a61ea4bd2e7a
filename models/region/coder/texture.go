package coder

import (
	"github.com/tutti-midi/tutti/host/music"
	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// isHarmonic reports whether an interval other than the unison or octave sounds.
func (o *Onset) isHarmonic() bool {
	low, _ := o.Down.Lowest()
	for pitch := range o.Down.All() {
		if (pitch-low)%12 != 0 {
			return true
		}
	}
	return false
}

// texture codes lines 4 and 22, which describe the singers alone.
func (p *passage) texture() (organisation, polyphony Finding) {
	organisation, polyphony = textureOfAllParts(p.onsets)
	if organisation.States == canto.Of(4) || polyphony.States == canto.Of(3) {
		return organisation, polyphony // one voice, or a drone
	}
	if kind := p.accompaniment(); kind != "" {
		const format = "one tune, with an accompaniment of %s"
		return coded(4, format, kind), coded(1, format, kind)
	}
	return organisation, polyphony
}

// accompaniment names the kind of accompaniment that the notes beside the melody make. It returns "" if they could be
// singers' parts: lines of their own, or chords that keep to the melody's rhythm.
func (p *passage) accompaniment() string {
	var melodyOnsets, withMelody, otherOnsets, leaps, chords, chordsWithMelody int
	var last music.Pitch
	melody := p.melody
	for i := range p.onsets {
		rest, hasMelody := p.onsets[i].Struck, false
		for ; len(melody) > 0 && melody[0].Time <= p.onsets[i].Time+onsetWindow.Spread; melody = melody[1:] {
			hasMelody = hasMelody || rest.Has(melody[0].Pitch)
			rest.Remove(melody[0].Pitch)
		}
		melodyOnsets += indicator(hasMelody)
		low, sounds := rest.Lowest()
		if !sounds {
			continue
		}
		high, _ := rest.Highest()
		otherOnsets, withMelody = otherOnsets+1, withMelody+indicator(hasMelody)
		chords, chordsWithMelody = chords+indicator(high > low), chordsWithMelody+indicator(high > low && hasMelody)
		leaps, last = leaps+indicator(abs(int(low)-int(last)) > 2), low
	}
	const most, many = 70, 40 // per cent
	inRhythm := min(percent(withMelody, melodyOnsets), percent(chordsWithMelody, chords)) >= most
	switch {
	case percent(chords, otherOnsets) >= many && !inRhythm:
		return "chords in a rhythm of their own"
	case percent(leaps, otherOnsets) >= most && percent(otherOnsets-withMelody, otherOnsets) >= many:
		return "broken chords"
	}
	return ""
}

// textureOfAllParts codes the texture as if every part were sung.
func textureOfAllParts(onsets []Onset) (organisation, polyphony Finding) {
	var harmonic, doubled, trailing int
	for i := range onsets {
		switch o := &onsets[i]; {
		case o.downCount < 2:
		case o.isHarmonic():
			harmonic++
		case o.downCount > o.struckCount:
			trailing++
		default:
			doubled++
		}
	}
	chords := percent(harmonic, len(onsets))
	const chordsFormat = "%.0f%% of onsets sound an interval other than the octave"
	polyphony = coded(1, chordsFormat, chords)
	if share := percent(trailing, len(onsets)); share >= 35 {
		return coded(10, "at %.0f%% of onsets a part catches up with another", share),
			coded(1, "the parts share one tune")
	}
	if chords >= 25 {
		return coded(13, chordsFormat, chords), partMotion(onsets)
	}
	single := len(onsets) - harmonic - doubled - trailing
	organisation = coded(4, "%.0f%% of onsets sound one note", percent(single, len(onsets)))
	if share := percent(doubled, len(onsets)); share >= 50 {
		organisation = coded(7, "%.0f%% of onsets are doubled at the unison or octave", share)
	}
	if harmonic >= 3 && chords >= 5 {
		organisation.States |= canto.Of(13)
		polyphony.States = canto.Of(6)
	}
	return organisation, polyphony
}

// partMotion tells the kinds of polyphony apart by how the outer parts move.
func partMotion(onsets []Onset) Finding {
	var steps, topMoves, bottomMoves, together, contrary int
	var top, bottom music.Pitch
	for i := range onsets {
		low, _ := onsets[i].Down.Lowest()
		high, _ := onsets[i].Down.Highest()
		if low == high {
			continue
		}
		if up, down := int(high)-int(top), int(low)-int(bottom); top > 0 && (up != 0 || down != 0) {
			steps++
			topMoves += indicator(up != 0)
			bottomMoves += indicator(down != 0)
			together += indicator(up*down != 0)
			contrary += indicator(up*down < 0)
		}
		top, bottom = high, low
	}
	slower := min(topMoves, bottomMoves)
	switch alone := percent(slower-together, steps); {
	case percent(slower, steps) <= 10:
		return coded(3, "an outer part keeps its pitch through %.0f%% of the moves", 100-percent(slower, steps))
	case alone >= 20:
		return coded(13, "each outer part makes at least %.0f%% of the moves alone", alone)
	}
	state := 8
	if percent(contrary, together) >= 20 {
		state = 10
	}
	return coded(state, "%.0f%% of the outer parts' joint moves are contrary", percent(contrary, together))
}

func glissando(onsets []Onset) Finding {
	var bent, slides int
	for i := range onsets {
		bent += indicator(onsets[i].bent)
		slides += indicator(onsets[i].slides)
	}
	if bent+slides == 0 {
		return uncoded("there is no pitch bend or portamento")
	}
	share := percent(slides, len(onsets))
	return coded(descendingState(canto.Glissando, share, 3, 20, 50), "%.0f%% of notes slide", share)
}
