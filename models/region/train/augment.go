package train

import (
	"math/rand/v2"

	canto "github.com/tutti-midi/tutti/models/region/cantometrics"
)

// maskLines is input dropout on whole lines, so that the network learns to classify from any subset of them. 8% of
// examples keep 1 to 12 lines. The rest drop lines at a rate drawn from 0 to 0.5, but 25% start from the lines that
// notes can show, and drop those at half the rate.
func maskLines(coding canto.Coding, rng *rand.Rand) canto.Coding {
	const sparseShare, notesShare, maxRate = 0.08, 0.25, 0.5
	rate := maxRate * rng.Float64()
	switch draw := rng.Float64(); {
	case draw < sparseShare:
		return sampleLines(coding, 1+rng.IntN(12), rng)
	case draw < sparseShare+notesShare:
		coding, rate = coding.Only(canto.NoteLines), rate/2
	}
	for line := range coding {
		if rng.Float64() < rate {
			coding[line] = 0
		}
	}
	return coding
}

// sampleLines keeps at most count of the coded lines, drawn at random.
func sampleLines(coding canto.Coding, count int, rng *rand.Rand) canto.Coding {
	lines := coding.Lines()
	rng.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	return coding.Only(lines[:min(count, len(lines))])
}
