package ear

var (
	heardSoFar = newField(6)      // early guesses at the key and the pace are rough
	reprise    = newField(12 * 2) // moments since the last three came, note for note; a power of two
	repriseRun = newField(12)     // how long the repetition has lasted
	phrase     = newField(12 * 3) // on a long moment: moments since the last; this phrase is as long as that, half or twice, or neither
)

type form struct {
	hashes [2]uint64 // of the two moments before
	seen   [256]struct {
		hash   uint32
		moment int32
	}
	run int

	phraseMoment            int
	phraseStart, lastPhrase float64
}

func (e *Ear) hearForm(s *sound) {
	f := &e.form
	if e.count <= 16 {
		e.say(heardSoFar, (ageClass(e.count)+1)/2)
	}
	hash := mix(mix(window(s.struck, s.bass)) + uint64(s.bass-e.voices.origin))
	three := uint32(mix(hash+3*f.hashes[0]+5*f.hashes[1]) >> 32)
	f.hashes = [2]uint64{hash, f.hashes[0]}
	last := &f.seen[three>>24]
	if age := e.count - int(last.moment); last.hash == three && age <= 96 {
		f.run++
		e.say(reprise, ageClass(age)*2+flag(age&(age-1) == 0))
	} else {
		f.run = 0
	}
	e.say(repriseRun, ageClass(f.run))
	last.hash, last.moment = three, int32(e.count)

	if e.count == 1 {
		f.phraseStart = s.time
	}
	if e.rhythm.gap > 1.7*e.rhythm.pace {
		length, balance := s.time-f.phraseStart, 2
		if ratio := max(length, f.lastPhrase) / min(length, f.lastPhrase); ratio < 1.07 {
			balance = 0
		} else if ratio > 1.87 && ratio < 2.14 {
			balance = 1
		}
		e.say(phrase, ageClass(e.count-f.phraseMoment)*3+balance)
		f.phraseMoment, f.phraseStart, f.lastPhrase = e.count, s.time, length
	}
}
