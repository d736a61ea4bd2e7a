package descriptor

// addIdioms adds the turns of phrase that tell apart traditions with the same intervals: makam and European song,
// which both move by step, and the pentatonic songs of East Asia and North America.
func (l *list) addIdioms(t *tune) {
	var sighs, sequences, ornaments, quickFalls, upbeats float64
	var rests, leadingNotes, fallingSemitones, fallingTones, arrivals float64 // the long notes, by how they are reached
	for i := 1; i < len(t.gaps); i++ {
		before, move := t.interval(i-1), t.interval(i)
		sighs += indicator(i > 1 && isFallingStep(t.interval(i-2)) && before == 0 && isFallingStep(move))
		sequences += indicator(t.endsFallingSequence(i + 1))
		isQuick := t.gaps[i] < -sameGap
		ornaments += indicator(isQuick && before*move < 0 && isStep(before) && isStep(move))
		quickFalls += indicator(isQuick && isFallingStep(before) && isFallingStep(move))
		upbeats += indicator(move == 5 && t.lengths[i+1] > 0.8*t.lengths[i])
		if t.lengths[i+1] >= longNote {
			rests++
			leadingNotes += indicator(move == 1)
			fallingSemitones += indicator(move == -1)
			fallingTones += indicator(move == -2)
			arrivals += indicator(!isStep(move))
		}
	}
	n := float64(len(t.gaps) - 1)
	l.share("sighs", sighs, n, "it steps down through repeated notes, like A G G F", "")
	l.share("falling sequences", sequences, n, "a figure comes again a step lower", "")
	l.share("ornaments", ornaments, n, "quick turns around a note", "")
	l.share("quick falls", quickFalls, n, "quick runs down the scale", "")
	l.share("upbeats", upbeats, n, "rising fourths, like G up to C", "")
	l.share("leading notes", leadingNotes, rests, "it rises a semitone on to its long notes", "")
	l.share("semitone to rest", fallingSemitones, rests, "it falls a semitone on to its long notes", "")
	l.share("tone to rest", fallingTones, rests, "it falls a tone on to its long notes", "")
	l.share("leap to rest", arrivals, rests, "it leaps on to its long notes", "")

	var winding, waves, leaps float64
	for i := 2; i < len(t.moves); i++ {
		a, b, c := t.moves[i-2], t.moves[i-1], t.moves[i]
		isPentatonic := min(abs(a), abs(b), abs(c)) == 2 && max(abs(a), abs(b), abs(c)) == 3
		winding += indicator(isPentatonic)
		waves += indicator(isPentatonic && max(a, b, c) > 0 && (a > 0) == (b > 0))
		leaps += indicator(abs(a) > 2 && abs(b) > 2 && abs(c) > 2)
	}
	n = float64(max(len(t.moves)-2, 0))
	l.share("winding", winding, n, "it winds along a pentatonic scale, like E G A G", "")
	l.share("waves", waves, n, "", "")
	l.share("leaps in a row", leaps, n, "several leaps in a row", "")
}

func isFallingStep(move int) bool { return move < 0 && isStep(move) }

// endsFallingSequence reports whether the five notes up to one repeat an earlier five a step lower.
func (t *tune) endsFallingSequence(last int) bool {
	const length, longestFigure = 4, 12
	for lag := 2; lag <= min(longestFigure, last-length); lag++ {
		matched := 0
		for matched <= length && isFallingStep(t.pitches[last-matched]-t.pitches[last-matched-lag]) {
			matched++
		}
		if matched > length {
			return true
		}
	}
	return false
}
